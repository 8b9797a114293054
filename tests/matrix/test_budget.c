/* Tests that a world with a matrix can always remove actors, whatever its memory budget. */
#include "matrix/matrix_fixture.h"
#include "support/testing.h"

enum { BUDGET = 6 << 20, SIDE = 32, PER_FRAME = 20, MAX_ACTORS = 4000 };

typedef struct crowd {
    sightline_world *world;
    sightline_actor actors[MAX_ACTORS];
    size_t count;
} crowd;

static sightline_memory memory_of(const sightline_world *world)
{
    sightline_memory memory;
    assert_ok(sightline_world_memory(world, &memory));
    assert_true(memory.total <= BUDGET);
    return memory;
}

static void count_checks(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        ++*(uint32_t *)checks[i].record;
    }
}

static void block_some(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        checks[i].a_sees_b = checks[i].b_sees_a = checks[i].distance > 3;
    }
}

enum { PLAIN, LINE_OF_SIGHT, SLOW_RECORDS, ALL_PAIRS, VARIANTS };

/* Spawns actors until a step fails. The last PER_FRAME of them are still queued then. */
static void gather(crowd *game, uint32_t variant)
{
    sightline_pair_options options = sightline_pair_defaults();
    options.line_of_sight = variant == LINE_OF_SIGHT ? block_some : NULL;
    options.range = variant == ALL_PAIRS ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
    if (variant == SLOW_RECORDS) {
        options.response = 5;
        options.refresh_records = count_checks;
        options.record_size = sizeof(uint32_t);
    }
    game->world = open_field(SIDE, 2, &options);
    game->count = 0;
    assert_ok(sightline_world_set_budget(game->world, BUDGET));
    rng random = rng_for_test(variant);
    sightline_status status = SIGHTLINE_OK;
    while (status == SIGHTLINE_OK) {
        assert_true(game->count + PER_FRAME <= MAX_ACTORS);
        for (uint32_t i = 0; i < PER_FRAME; i++) {
            double x = rng_below(&random, SIDE);
            game->actors[game->count++] =
                place_actor(game->world, i % 2, x, rng_below(&random, SIDE), 12);
        }
        status = sightline_world_step(game->world);
        (void)memory_of(game->world);
    }
    assert_status(status, SIGHTLINE_ERROR_BUDGET);
    assert_true(stats_of(game->world).pairs > BUDGET / 100);
}

static void remove_newest(crowd *game, size_t count)
{
    game->count -= count;
    assert_ok(sightline_actors_remove(game->world, game->actors + game->count, count));
    assert_ok(sightline_world_step(game->world));
    (void)memory_of(game->world);
    /* The self-check needs memory of its own while it runs. */
    assert_ok(sightline_world_set_budget(game->world, UINT32_MAX));
    assert_ok(sightline_world_check(game->world, NULL));
    assert_ok(sightline_world_set_budget(game->world, BUDGET));
}

static void after_a_refused_step_any_removal_of_the_newest_succeeds(void **state)
{
    (void)state;
    crowd game;
    for (uint32_t variant = 0; variant < VARIANTS; variant++) {
        gather(&game, variant);
        remove_newest(&game, PER_FRAME);
        for (int frame = 0; frame < 12; frame++) {
            remove_newest(&game, (size_t)frame % 2);
        }
        remove_newest(&game, game.count / 2);
        remove_newest(&game, game.count);
        sightline_world_destroy(game.world);
    }
}

static void other_growth_cannot_take_the_room_for_removals(void **state)
{
    (void)state;
    crowd game;
    for (uint32_t variant = 0; variant < VARIANTS; variant++) {
        gather(&game, variant);
        remove_newest(&game, PER_FRAME);
        sightline_point outside = {-9, -9};
        sightline_status status = SIGHTLINE_OK;
        while (status == SIGHTLINE_OK) {
            status = sightline_actor_move(game.world, game.actors[0], outside);
        }
        assert_status(status, SIGHTLINE_ERROR_BUDGET);
        remove_newest(&game, game.count);
        assert_true(deltas_of(game.world).hidden_count > BUDGET / 200);
        assert_true(memory_of(game.world).pairs > BUDGET / 6);

        assert_ok(sightline_world_step(game.world));
        /* Only the arrays with an entry for each actor remain. */
        assert_true(memory_of(game.world).pairs < BUDGET / 16);
        sightline_world_destroy(game.world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_refused_step_any_removal_of_the_newest_succeeds),
        cmocka_unit_test(other_growth_cannot_take_the_room_for_removals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
