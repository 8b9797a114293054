/* Tests of `sightline stress`. `make planted` shows that it catches real faults in the library. */
#include "cli/shell.h"

#include "cli/playback/playback.h"
#include "cli/stress/digest.h"
#include "cli/stress/game.h"
#include "cli/stress/script.h"

#include <stdlib.h>
#include <string.h>

static void assert_succeeded(bool ok, const cli_error *error)
{
    if (!ok) {
        fail_msg("%s", error->text);
    }
}

static void a_small_game_of_each_shape_has_no_fault(void **state)
{
    (void)state;
    const char *out =
        output_of("sightline stress --threads '1, 2,8,64' --games %d", STRESS_SHAPE_COUNT);
    assert_contains(out, "resident MB");
    assert_contains(out, "No fault in the games from seed 0 to 9.");
    assert_string_equal(output_of("ls"), "");
}

static void a_crowd_in_one_cell_is_split_among_threads(void **state)
{
    (void)state;
    assert_string_equal(stress_shape_of(11).name, "one cell");
    assert_contains(output_of("sightline stress --threads 8 --seed 11 --games 1"),
                    "seed 11 to 11. The most threads in one phase: 8.");
}

static void the_time_limit_ends_a_run_before_the_game_limit(void **state)
{
    (void)state;
    assert_contains(output_of("sightline stress --threads 2 --seconds 1 --games 1000000000"),
                    "No fault");
}

static void assert_scenario_plays_as(const stress_game *played, uint32_t world, uint32_t turns)
{
    FILE *file = create_file("game.scenario");
    cli_error error = {0};
    assert_succeeded(stress_write_scenario(played->seed, world, turns, file, &error), &error);
    assert_int_equal(fclose(file), 0);

    playback_options options = playback_defaults();
    options.scenario = "game.scenario";
    game_state run;
    assert_succeeded(playback_open(&run, &options, &error), &error);
    for (uint32_t i = 0; i < turns; i++) {
        const turn_hashes *expected = &played->baseline[i * played->shape.worlds + world];
        assert_succeeded(playback_next(&run, &error) == READ_OK, &error);
        assert_int_equal(sightline_world_hash(run.world), expected->state);
        assert_int_equal(digest_deltas(run.world, run.teams), expected->deltas);
    }
    assert_int_equal(playback_next(&run, &error), READ_END);
    playback_close(&run);
}

/* Returns the first seed of the same shape whose game a scenario can repeat exactly. */
static uint64_t seed_without_records(uint64_t seed)
{
    cli_error error = {0};
    stress_script script;
    assert_succeeded(stress_script_init(&script, seed, 0, &error), &error);
    bool has_records = script.has_records;
    stress_script_free(&script);
    return has_records ? seed_without_records(seed + STRESS_SHAPE_COUNT) : seed;
}

static void the_scenario_of_a_game_plays_the_same_frames(void **state)
{
    (void)state;
    for (uint64_t shape = 0; shape < STRESS_SHAPE_COUNT; shape++) {
        uint64_t seed = seed_without_records(30 + shape);
        cli_error error = {0};
        stress_game played;
        assert_succeeded(stress_game_init(&played, seed, &error) &&
                             stress_game_play_baseline(&played, &error),
                         &error);
        assert_scenario_plays_as(&played, played.shape.worlds - 1,
                                 played.shape.turns - (uint32_t)seed % 2);
        stress_game_free(&played);
    }
    assert_contains(output_of("sightline run game.scenario --events -"), ",0,cell_visible,");
}

static void a_play_that_differs_in_any_hash_is_a_fault_at_that_turn(void **state)
{
    (void)state;
    cli_error error = {0};
    stress_game played;
    sightline_pool *pool = NULL;
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 2;
    assert_ok(sightline_pool_create(&options, &pool));
    assert_succeeded(
        stress_game_init(&played, 8, &error) && stress_game_play_baseline(&played, &error), &error);
    const struct {
        uint64_t *hash;
        uint32_t turn;
        const char *message;
    } cases[] = {{&played.baseline[5].state, 5, "hash of the state"},
                 {&played.baseline[3].deltas, 3, "hash of the deltas"},
                 {&played.baseline[2].queries, 2, "hash of the queries"},
                 {&played.baseline[0].packets, 0, "hash of the packets"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        *cases[i].hash ^= 1;
        assert_false(stress_game_play_on(&played, pool, &error));
        assert_contains(error.text, cases[i].message);
        assert_int_equal(played.turn, cases[i].turn);
        *cases[i].hash ^= 1;
    }
    stress_game_free(&played);
    sightline_pool_destroy(pool);
}

static void bad_flags_are_named(void **state)
{
    (void)state;
    assert_fails("sightline stress --threads 1,257", 2, "--threads");
    assert_fails("sightline stress --threads 1,,2", 2, "--threads");
    assert_fails("sightline stress --threads 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17", 2,
                 "limit of 16 thread counts");
    assert_fails("sightline stress --seconds 0", 2, "--seconds");
    assert_fails("sightline stress --games 1 --threads 1 >/dev/full", 1, "No space left");
    assert_contains(output_of("sightline --help"), "stress");
    assert_contains(output_of("sightline stress --help"), "--scenario FILE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_game_of_each_shape_has_no_fault),
        cmocka_unit_test(a_crowd_in_one_cell_is_split_among_threads),
        cmocka_unit_test(the_time_limit_ends_a_run_before_the_game_limit),
        cmocka_unit_test(the_scenario_of_a_game_plays_the_same_frames),
        cmocka_unit_test(a_play_that_differs_in_any_hash_is_a_fault_at_that_turn),
        cmocka_unit_test(bad_flags_are_named),
    };
    return RUN_IN_SCRATCH(tests);
}
