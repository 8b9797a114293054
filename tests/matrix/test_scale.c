/* Tests of the matrix at scale: crowds, even work, budgets of checks, and a steady game's memory.
 */
#include "matrix/matrix_fixture.h"
#include "support/testing.h"

#include <stdlib.h>

static sightline_actor *scatter(sightline_world *world, rng *random, size_t count, uint32_t side,
                                double sight)
{
    sightline_actor *actors = zeroed(count, sizeof *actors);
    for (size_t i = 0; i < count; i++) {
        double x = rng_below(random, side);
        actors[i] = place_actor(world, (uint32_t)i % 2, x, rng_below(random, side), sight);
    }
    return actors;
}

static void teleport(sightline_world *world, rng *random, const sightline_actor *actors,
                     size_t count, uint32_t side)
{
    for (size_t i = 0; i < count; i++) {
        double x = rng_below(random, side);
        assert_ok(
            sightline_actor_move(world, actors[i], (sightline_point){x, rng_below(random, side)}));
    }
}

static sightline_memory memory_of(const sightline_world *world)
{
    sightline_memory memory;
    assert_ok(sightline_world_memory(world, &memory));
    return memory;
}

static void leave_all_clear(void *context, sightline_pair_check *checks, size_t count,
                            uint32_t worker)
{
    (void)context;
    (void)checks;
    (void)count;
    (void)worker;
}

/* Returns the options of a matrix that stores its pairs, with unlimited range or with a callback.
 */
static sightline_pair_options stored_options(bool dense)
{
    sightline_pair_options options = sightline_pair_defaults();
    options.range = dense ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
    options.line_of_sight = dense ? NULL : leave_all_clear;
    return options;
}

static void a_crowd_past_the_budget_fails_and_the_world_goes_on(void **state)
{
    (void)state;
    enum { CROWD = 70000 };
    rng random = rng_for_test(1);
    sightline_pair_options options = sightline_pair_defaults();
    sightline_world *world = open_field(512, 2, &options);
    assert_ok(sightline_world_set_budget(world, 200000000));
    sightline_actor *actors = scatter(world, &random, CROWD, 1, 1);
    /* The crowd is first spawned in one cell, and in the second frame it is moved there. */
    for (uint64_t frame = 0; frame < 2; frame++) {
        assert_status(sightline_world_step(world), SIGHTLINE_ERROR_BUDGET);
        assert_int_equal(sightline_world_frame(world), frame);
        assert_true(memory_of(world).pairs < 40000000);
        teleport(world, &random, actors, CROWD, 512);
        assert_ok(sightline_world_step(world));
        teleport(world, &random, actors, CROWD, 1);
    }
    sightline_world_destroy(world);
    free(actors);
}

static void a_crowd_of_friends_has_pairs_only_with_its_enemies(void **state)
{
    (void)state;
    enum { CROWD = 70000, LEAVING = 50000 };
    sightline_pair_options options = sightline_pair_defaults();
    options.who = SIGHTLINE_PAIR_WHO_ENEMIES;
    sightline_world *world = open_field(16, 2, &options);
    sightline_actor *actors = zeroed(CROWD, sizeof *actors);
    sightline_actor spy = place_actor(world, 1, 5, 5, 1);
    for (size_t i = 0; i < CROWD; i++) {
        actors[i] = place_actor(world, 0, 5, 5, 1);
    }
    place_actor(world, 1, 5, 6, 0);
    assert_ok(sightline_world_step(world));
    assert_int_equal(stats_of(world).pairs, 2 * CROWD);
    assert_int_equal(deltas_of(world).shown_count, 2 * CROWD);

    assert_ok(sightline_actors_remove(world, actors + 100, LEAVING));
    assert_ok(sightline_world_refresh(world));
    assert_int_equal(deltas_of(world).hidden_count, 2 * LEAVING);
    size_t count = 0;
    assert_ok(sightline_actor_sees(world, spy, NULL, NULL, 0, &count));
    /* The list also has the spy's friend, whose pair the matrix leaves out. */
    assert_int_equal(count, CROWD - LEAVING + 1);
    assert_ok(sightline_world_check(world, NULL));
    sightline_world_destroy(world);
    free(actors);
}

static void long_lists_stay_right_in_a_moving_crowd(void **state)
{
    (void)state;
    enum { CROWD = 600 };
    rng random = rng_for_test(2);
    sightline_pair_options options = stored_options(false);
    options.response = 2;
    sightline_world *world = open_field(32, 7, &options);
    sightline_actor *actors = scatter(world, &random, CROWD, 12, 9);
    for (int frame = 0; frame < 8; frame++) {
        teleport(world, &random, actors, frame % 2 ? CROWD : 3, frame == 3 ? 32 : 12);
        assert_ok(sightline_world_step(world));
        assert_ok(sightline_world_check(world, NULL));
    }
    assert_true(stats_of(world).pairs > CROWD * CROWD / 4);
    sightline_world_destroy(world);
    free(actors);
}

/* Some actors take a step. Others join a crowd that moves down the map, and whose rows grow
 * long. */
static void march(sightline_world *world, rng random, const sightline_actor *actors,
                  sightline_point *places, size_t count, uint32_t frame)
{
    for (uint32_t moves = rng_below(&random, 50); moves > 0; moves--) {
        size_t i = rng_below(&random, (uint32_t)count);
        bool joins = rng_percent(&random, 40);
        places[i].x =
            joins ? 40 + rng_below(&random, 9) : places[i].x + rng_between(&random, -3, 3);
        places[i].y = joins ? 3 * frame : places[i].y + rng_between(&random, -2, 2);
        assert_ok(sightline_actor_move(world, actors[i], places[i]));
    }
    for (int32_t y = 0; y < 10 && frame == 20; y++) {
        assert_ok(sightline_terrain_brush(world, (sightline_rect){0, 12 * y, 127, 12 * y + 1}, 1));
    }
}

/* Returns whether the first attempt failed because the budget allowed no more memory. */
static bool step_on_a_tight_budget(sightline_world *world)
{
    assert_ok(sightline_world_set_budget(world, memory_of(world).total));
    sightline_status status = sightline_world_step(world);
    assert_ok(sightline_world_set_budget(world, UINT32_MAX));
    if (status != SIGHTLINE_OK) {
        assert_status(status, SIGHTLINE_ERROR_BUDGET);
        assert_ok(sightline_world_check(world, NULL));
        assert_ok(sightline_world_step(world));
    }
    return status != SIGHTLINE_OK;
}

static void skipped_pairs_and_failed_steps_change_no_delta(void **state)
{
    (void)state;
    enum { COUNT = 600, SIDE = 128 };
    uint32_t failures = 0;
    for (uint32_t variant = 0; variant < 3; variant++) {
        sightline_pair_options options = sightline_pair_defaults();
        options.who = variant == 1 ? SIGHTLINE_PAIR_WHO_ENEMIES : SIGHTLINE_PAIR_WHO_ALL;
        options.response = variant == 2 ? 2 : 1;
        options.range = variant == 0 ? SIGHTLINE_PAIR_RANGE_SIGHT : SIGHTLINE_PAIR_RANGE_ALL;
        sightline_world *worlds[2] = {open_field(SIDE, 3, &options), open_field(SIDE, 1, &options)};
        sightline_actor actors[2][COUNT];
        sightline_point places[2][COUNT];
        rng random = rng_for_test(7 + variant);
        for (size_t i = 0; i < COUNT; i++) {
            double x = rng_below(&random, SIDE);
            places[0][i] = places[1][i] = (sightline_point){x, rng_below(&random, SIDE)};
            for (size_t j = 0; j < 2; j++) {
                actors[j][i] =
                    place_actor(worlds[j], i % 3 == 0, x, places[j][i].y, i % 9 ? 15 : 20);
            }
        }
        for (uint32_t frame = 0; frame < 40; frame++) {
            rng moves = {rng_next(&random)};
            forget_changes(worlds[1]);
            for (size_t j = 0; j < 2; j++) {
                march(worlds[j], moves, actors[j], places[j], COUNT, frame);
            }
            assert_ok(sightline_world_step(worlds[1]));
            if (frame % 4 == 3) {
                failures += step_on_a_tight_budget(worlds[0]);
            } else {
                assert_ok(sightline_world_step(worlds[0]));
            }
            assert_same_deltas(worlds[0], worlds[1]);
        }
        assert_ok(sightline_world_check(worlds[0], NULL));
        sightline_world_destroy(worlds[0]);
        sightline_world_destroy(worlds[1]);
    }
    assert_true(failures > 0);
}

static void assert_even_cycles(sightline_world *world, uint32_t response, uint32_t laps,
                               uint64_t pairs)
{
    for (uint32_t frame = 0; frame < laps * response; frame++) {
        assert_ok(sightline_world_step(world));
        sightline_pair_stats stats = stats_of(world);
        assert_true(stats.oldest < response);
        assert_in_range(stats.checked, 1, (pairs ? pairs : stats.pairs) * 5 / 4 / response);
    }
}

static void work_is_even_from_the_first_cycle_and_after_mass_spawns_and_removals(void **state)
{
    (void)state;
    for (uint32_t dense = 0; dense < 2; dense++) {
        rng random = rng_for_test(3);
        sightline_pair_options options = stored_options(dense);
        options.response = dense ? 60 : 10;
        size_t count = dense ? 162 : 1500;
        sightline_world *world = open_field(96, 2, &options);
        sightline_actor *first = scatter(world, &random, count, 96, 8);
        assert_even_cycles(world, options.response, 2, 0);
        assert_ok(sightline_world_step(world));
        sightline_actor *second = scatter(world, &random, count, 96, 8);
        assert_even_cycles(world, options.response, 2, 0);
        uint64_t before = stats_of(world).pairs;
        assert_ok(sightline_actors_remove(world, second, count));
        assert_even_cycles(world, options.response, 1, before);
        assert_even_cycles(world, options.response, 2, 0);
        sightline_world_destroy(world);
        free(first);
        free(second);
    }
}

static void a_budget_bounds_the_checks_and_gives_the_response(void **state)
{
    (void)state;
    for (uint32_t dense = 0; dense < 2; dense++) {
        rng random = rng_for_test(4);
        sightline_pair_options options = stored_options(dense);
        options.budget = 500;
        sightline_world *world = open_field(200, 2, &options);
        sightline_actor *actors = scatter(world, &random, 100, 200, 5);
        for (int frame = 0; frame < 40; frame++) {
            if (frame == 5) {
                teleport(world, &random, actors, 100, 2);
            }
            assert_ok(sightline_world_step(world));
            assert_true(stats_of(world).checked <= 500);
        }
        sightline_pair_stats stats = stats_of(world);
        assert_int_equal(stats.pairs, 4950);
        assert_int_equal(stats.response, 10);
        assert_in_range(stats.oldest, 9, 11);
        sightline_world_destroy(world);
        free(actors);
    }
}

static void a_steady_game_with_churn_takes_no_more_memory(void **state)
{
    (void)state;
    enum { COUNT = 200 };
    for (uint32_t dense = 0; dense < 2; dense++) {
        rng random = rng_for_test(5);
        sightline_pair_options options = stored_options(dense);
        options.response = 4;
        sightline_world *world = open_field(48, 2, &options);
        sightline_actor *actors = scatter(world, &random, COUNT, 48, 6);
        uint64_t warm = 0;
        for (size_t frame = 0; frame < 400; frame++) {
            assert_ok(sightline_actor_remove(world, actors[frame % COUNT]));
            actors[frame % COUNT] = place_actor(world, 0, 1, 1, 6);
            teleport(world, &random, actors, COUNT, 48);
            assert_ok(sightline_world_step(world));
            warm = frame < 250 ? memory_of(world).pairs : warm;
        }
        assert_int_equal(memory_of(world).pairs, warm);
        sightline_world_destroy(world);
        free(actors);
    }
}

static void the_triangle_takes_two_bits_a_pair_up_to_its_limit(void **state)
{
    (void)state;
    rng random = rng_for_test(6);
    sightline_pair_options options = sightline_pair_defaults();
    options.range = SIGHTLINE_PAIR_RANGE_ALL;
    options.budget = 1000;
    sightline_world *world = open_field(64, 1, &options);
    free(scatter(world, &random, SIGHTLINE_MAX_DENSE_ACTORS, 64, 0));
    assert_ok(sightline_world_step(world));
    assert_true(memory_of(world).pairs * 8 < stats_of(world).pairs * 9 / 4);
    sightline_actor_options one_more = sightline_actor_defaults();
    sightline_actor actor;
    assert_status(sightline_actor_spawn(world, &one_more, &actor), SIGHTLINE_ERROR_LIMIT);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_past_the_budget_fails_and_the_world_goes_on),
        cmocka_unit_test(a_crowd_of_friends_has_pairs_only_with_its_enemies),
        cmocka_unit_test(long_lists_stay_right_in_a_moving_crowd),
        cmocka_unit_test(skipped_pairs_and_failed_steps_change_no_delta),
        cmocka_unit_test(work_is_even_from_the_first_cycle_and_after_mass_spawns_and_removals),
        cmocka_unit_test(a_budget_bounds_the_checks_and_gives_the_response),
        cmocka_unit_test(a_steady_game_with_churn_takes_no_more_memory),
        cmocka_unit_test(the_triangle_takes_two_bits_a_pair_up_to_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
