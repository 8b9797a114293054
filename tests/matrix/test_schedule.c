/* Tests of how the matrix chooses the slice of rows that a step checks. */
#include "matrix/matrix_fixture.h"
#include "support/testing.h"

enum { ROWS = 300 };

/* This applies the scheduling rules of docs/matrix.md to rows whose sizes never change. */
typedef struct model {
    uint32_t pairs[ROWS];
    uint64_t checked[ROWS];
    uint64_t remainder, debt;
    uint32_t first;
} model;

static uint32_t work_of(const model *rows, uint32_t row)
{
    return rows->pairs[row] > 0 ? rows->pairs[row] : 1;
}

/* Returns the pairs that the frame checks. */
static uint64_t step_model(model *rows, uint64_t frame, uint32_t response, uint64_t budget)
{
    uint64_t quota = 0;
    if (budget == 0) {
        uint64_t owed = rows->remainder;
        for (uint32_t row = 0; row < ROWS; row++) {
            owed += work_of(rows, row);
        }
        uint64_t repaid = owed / response < rows->debt ? owed / response : rows->debt;
        quota = owed / response - repaid;
        rows->remainder = owed % response;
        rows->debt -= repaid;
    }
    uint64_t work = 0;
    uint64_t pairs = 0;
    uint64_t last = 0;
    for (; rows->checked[rows->first] < frame; rows->first = (rows->first + 1) % ROWS) {
        uint32_t own = work_of(rows, rows->first);
        if (budget > 0 ? work > 0 && work + own > budget
                       : work >= quota && frame - rows->checked[rows->first] < response) {
            break;
        }
        work += own;
        last = own;
        pairs += rows->pairs[rows->first];
        rows->checked[rows->first] = frame;
    }
    if (budget == 0 && work > quota) {
        rows->debt = rows->debt + work - quota < last ? rows->debt + work - quota : last;
    }
    return pairs;
}

static void ignore_checks(void *context, sightline_pair_check *checks, size_t count,
                          uint32_t worker)
{
    (void)context;
    (void)checks;
    (void)count;
    (void)worker;
}

static void a_step_takes_the_rows_that_the_documented_rules_give(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    sightline_pair_options options = sightline_pair_defaults();
    options.line_of_sight = ignore_checks;
    sightline_world *world = open_field(128, 3, &options);
    model rows = {0};
    sightline_actor actors[ROWS];
    uint32_t crowds[40] = {0};
    for (uint32_t row = 0; row < ROWS; row++) {
        uint32_t crowd = rng_below(&random, row / 30 % 2 ? COUNT_OF(crowds) : 3);
        actors[row] = place_actor(world, 0, 3 * crowd, 0, 1);
        rows.pairs[row] = crowds[crowd]++;
    }
    for (uint64_t frame = 1; frame < 120; frame++) {
        if (frame % 20 == 1) {
            options.response = 2 + (uint32_t)(frame * 7 % 13);
            options.budget = frame % 60 == 21 ? 1 + rng_below(&random, 600) : 0;
            assert_ok(sightline_pairs_set_pace(world, options.response, options.budget));
            rows.remainder = rows.debt = 0;
        }
        assert_ok(sightline_world_step(world));
        assert_int_equal(stats_of(world).checked,
                         step_model(&rows, frame, options.response, options.budget));
        for (uint32_t row = 1; row < ROWS; row++) {
            assert_int_equal(pair_of(world, actors[0], actors[row]).age, frame - rows.checked[row]);
        }
    }
    sightline_world_destroy(world);
}

static void a_row_whose_start_falls_due_before_its_end_brings_a_sweep(void **state)
{
    (void)state;
    enum { COUNT = 6, PAIRS = COUNT * (COUNT - 1) / 2 };
    sightline_pair_options options = sightline_pair_defaults();
    options.range = SIGHTLINE_PAIR_RANGE_ALL;
    options.budget = 1;
    sightline_world *world = open_field(16, 1, &options);
    sightline_actor actors[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        actors[i] = place_actor(world, 0, (double)i, 0, 2);
    }
    for (int frame = 0; frame < PAIRS - 2; frame++) {
        assert_ok(sightline_world_step(world));
    }
    sightline_actor youngest = actors[COUNT - 1];
    assert_true(pair_of(world, youngest, actors[0]).visible);
    assert_int_equal(pair_of(world, youngest, actors[0]).age, 2);
    assert_false(pair_of(world, youngest, actors[COUNT - 2]).checked);

    assert_ok(sightline_actor_move(world, actors[0], (sightline_point){-5, -5}));
    assert_ok(sightline_pairs_set_pace(world, 3, 0));
    assert_ok(sightline_world_step(world));
    assert_int_equal(stats_of(world).checked, PAIRS);
    assert_int_equal(stats_of(world).oldest, 0);
    assert_false(pair_of(world, youngest, actors[0]).visible);
    assert_true(pair_of(world, youngest, actors[COUNT - 2]).visible);
    assert_ok(sightline_world_check(world, NULL));
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_takes_the_rows_that_the_documented_rules_give),
        cmocka_unit_test(a_row_whose_start_falls_due_before_its_end_brings_a_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
