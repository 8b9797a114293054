/* Tests of how the matrix chooses the slice of rows that a step checks. */
#include "matrix/matrix_fixture.h"
#include "matrix/store.h"
#include "support/testing.h"
#include "world/world.h"

#include <stdlib.h>

/* Applies the scheduling rules of docs/matrix.md one row at a time. */
static sl_slice reference_slice(const sl_schedule *schedule, const sl_roster *roster,
                                uint64_t frame, uint64_t work)
{
    uint64_t share = (work + schedule->carry.remainder) / schedule->response;
    uint64_t quota = share > schedule->carry.debt ? share - schedule->carry.debt : 0;
    sl_slice slice = {.end = schedule->head};
    for (; slice.end < schedule->tail; slice.end++) {
        uint32_t seat = schedule->queue[slice.end];
        if (sl_seat_is_gone(roster, seat)) {
            continue;
        }
        uint32_t own = sl_row_work(schedule, schedule->rows[seat].pairs);
        bool due = frame - schedule->rows[seat].checked >= schedule->response;
        if (schedule->budget ? slice.work > 0 && slice.work + own > schedule->budget
                             : slice.work >= quota && !due) {
            break;
        }
        slice.work += own;
    }
    return slice;
}

static void assert_sent_back(const sl_schedule *schedule, const sl_roster *roster, sl_range taken,
                             uint32_t back, uint64_t frame)
{
    for (uint32_t place = taken.begin; place < taken.end; place++) {
        if (!sl_seat_is_gone(roster, schedule->queue[place])) {
            assert_int_equal(schedule->queue[back++], schedule->queue[place]);
            assert_int_equal(schedule->rows[schedule->queue[place]].checked, frame);
        }
    }
    assert_int_equal(back, schedule->tail);
}

static void long_slices_are_those_taken_row_by_row(void **state)
{
    (void)state;
    enum { ROWS = 30000 };
    rng random = rng_for_test(1);
    sightline_world *world = open_field(8, 3, NULL);
    assert_ok(sightline_world_step(world));
    uint64_t *gone = zeroed(2 * sl_words_for(ROWS), sizeof *gone);
    sl_roster roster = {.count = ROWS, .vacant = gone, .leaving = gone + sl_words_for(ROWS)};
    sl_schedule schedule = {.response = 2};
    assert_ok(sl_schedule_admit(&schedule, &world->memory, &roster, 0, 0));
    for (uint32_t seat = 0; seat < ROWS; seat++) {
        schedule.rows[seat].pairs = rng_below(&random, seat / 3000 % 2 ? 3 : 90);
        schedule.tally.work += sl_row_work(&schedule, schedule.rows[seat].pairs);
    }
    schedule.tail = roster.settled = ROWS;
    for (uint64_t frame = 1; frame < 60; frame++) {
        schedule.response = 2 + rng_below(&random, 12);
        schedule.budget = rng_percent(&random, 30) ? 1 + rng_below(&random, 300000) : 0;
        for (uint32_t seat = rng_below(&random, ROWS), end = seat + rng_below(&random, 700);
             seat < end && seat < ROWS; seat++) {
            schedule.tally.work -= sl_seat_is_gone(&roster, seat)
                                       ? 0
                                       : sl_row_work(&schedule, schedule.rows[seat].pairs);
            sl_bitset_add(roster.vacant, seat);
        }
        assert_ok(sl_schedule_admit(&schedule, &world->memory, &roster, frame - 1, 0));
        sl_slice plain = reference_slice(&schedule, &roster, frame, schedule.tally.work);
        sl_slice slice = sl_schedule_plan(&schedule, &world->dispatcher, &roster, frame, true);
        assert_int_equal(slice.end, plain.end);
        assert_int_equal(slice.work, plain.work);
        sl_range taken = {schedule.head, slice.end};
        sl_schedule_commit(&schedule, &world->dispatcher, &roster, &slice, frame);
        assert_sent_back(&schedule, &roster, taken, slice.tail, frame);
    }
    sl_schedule_destroy(&schedule, &world->memory);
    sightline_world_destroy(world);
    free(gone);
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
        cmocka_unit_test(long_slices_are_those_taken_row_by_row),
        cmocka_unit_test(a_row_whose_start_falls_due_before_its_end_brings_a_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
