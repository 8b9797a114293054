/* Tests that a recording replays to the frames of the world that wrote it. */
#include <math.h>
#include <stdlib.h>

#include "cli/random_game/random_game.h"
#include "cli/random_game/runner.h"
#include "record/memory_recording.h"
#include "save/golden_world.h"
#include "support/random.h"
#include "support/testing.h"

#define STORED_RECORDING "tests/record/format-1.recording"

enum { ALL_KINDS = (2 << SIGHTLINE_COMMAND_SET_PACE) - 1 };

typedef struct coverage {
    uint64_t failed_steps, discards, starts_after_failure;
    uint32_t command_kinds;
} coverage;

typedef struct recorded_game {
    rng random;
    random_game generator;
    game_runner runner;
    memory_recording recording;
    bool is_recording, has_matrix;
    coverage *covered;
} recorded_game;

/* The generator does not know of discards, so the world refuses its commands for what was never
 * spawned. Those commands are skipped. */
static void queue_commands(recorded_game *game, bool is_stepping)
{
    game_command_list *commands = &game->generator.commands;
    assert_true(
        random_game_generate_frame(&game->generator, sightline_world_frame(game->runner.world)));
    for (int i = 0; i < 2 && game->has_matrix && !is_stepping; i++) {
        assert_true(random_game_generate_pace(&game->generator));
    }
    size_t next = 0;
    for (sightline_status status;
         (status = game_runner_apply(&game->runner, commands, &next)) != SIGHTLINE_OK; next++) {
        assert_int_equal(status, SIGHTLINE_ERROR_HANDLE);
        game->runner.source_count += commands->items[next].type == GAME_ADD_SOURCE;
    }
    game_commands_drop(commands, commands->count);
}

static bool sometimes_start(recorded_game *game)
{
    if (game->is_recording || !rng_percent(&game->random, 12)) {
        return false;
    }
    start_recording(&game->recording, game->runner.world);
    game->is_recording = true;
    return true;
}

static sightline_status step_somehow(recorded_game *game)
{
    sightline_world *world = game->runner.world;
    uint32_t choice = rng_below(&game->random, 100);
    if (choice < 20) {
        assert_ok(sightline_world_begin(world));
        queue_commands(game, true);
        return sightline_world_end(world);
    }
    /* A budget just above the bytes in use fails the step at some allocation. */
    sightline_memory memory;
    assert_ok(sightline_world_memory(world, &memory));
    if (rng_percent(&game->random, 40)) {
        assert_ok(sightline_world_set_budget(world, memory.total + rng_below(&game->random, 9000)));
    }
    sightline_status status =
        choice < 35 ? sightline_world_refresh(world) : sightline_world_step(world);
    assert_ok(sightline_world_set_budget(world, UINT32_MAX));
    return status;
}

static void play_frame(recorded_game *game, bool may_discard)
{
    sightline_world *world = game->runner.world;
    if (!game->has_matrix && rng_percent(&game->random, 10)) {
        assert_ok(sightline_pairs_enable(world, &game->generator.pair_options));
        game->has_matrix = true;
    }
    sometimes_start(game);
    queue_commands(game, false);
    sometimes_start(game);
    sightline_status status = step_somehow(game);
    if (status == SIGHTLINE_OK && game->is_recording) {
        note_frame(&game->recording, world);
    } else if (status != SIGHTLINE_OK) {
        assert_int_equal(status, SIGHTLINE_ERROR_BUDGET);
        game->covered->failed_steps += game->is_recording;
        game->covered->starts_after_failure += sometimes_start(game);
    }
    if (may_discard && rng_percent(&game->random, status == SIGHTLINE_OK ? 15 : 40)) {
        assert_ok(sightline_world_discard(world));
        game->covered->discards += game->is_recording;
    }
}

static void assert_same_saves(sightline_world *a, sightline_world *b)
{
    save_bytes saves[] = {save_of(a), save_of(b)};
    assert_int_equal(saves[0].size, saves[1].size);
    assert_memory_equal(saves[0].data, saves[1].data, saves[0].size);
    free(saves[0].data);
    free(saves[1].data);
}

static uint32_t kinds_of_commands(memory_recording *recording)
{
    uint32_t kinds = 0;
    sightline_replay *replay = open_replay(recording, 1);
    for (size_t i = 0; i < recording->frame_count; i++) {
        sightline_replay_frame frame;
        assert_ok(sightline_replay_read(replay, &frame));
        for (size_t c = 0; c < frame.command_count; c++) {
            kinds |= 1U << frame.commands[c].kind;
        }
        assert_ok(sightline_replay_step(replay));
    }
    sightline_replay_close(replay);
    return kinds;
}

/* Returns the recording, which the caller frees. */
static memory_recording record_and_replay(uint64_t seed, game_shape shape, uint32_t frames,
                                          coverage *covered)
{
    recorded_game game = {.random = {~seed}, .covered = covered};
    assert_true(random_game_init(&game.generator, seed, shape));
    sightline_world_options options = game.generator.world_options;
    options.threads = 1 + rng_below(&game.random, 3);
    assert_ok(sightline_map_create(&game.generator.map_options, &options.map));
    assert_ok(sightline_world_create(&options, &game.runner.world));
    sightline_map_release(options.map);
    sightline_world *world = game.runner.world;
    game.runner.mode = rng_below(&game.random, GAME_SUBMIT_MODES);
    while (game.recording.frame_count < frames) {
        play_frame(&game, game.runner.mode == GAME_SUBMIT_SINGLY);
    }
    assert_ok(sightline_world_step(world));
    note_frame(&game.recording, world);
    assert_ok(sightline_recording_stop(world, NULL, 0));

    sightline_replay *replay = assert_replays(&game.recording, 8, SIGHTLINE_REPLAY_END);
    assert_same_saves(world, sightline_replay_world(replay));
    sightline_replay_close(replay);
    covered->command_kinds |= kinds_of_commands(&game.recording);
    sightline_world_destroy(world);
    game_runner_free(&game.runner);
    random_game_free(&game.generator);
    return game.recording;
}

static void random_games_replay_to_the_same_frames_and_saves(void **state)
{
    (void)state;
    coverage covered = {0};
    uint64_t first = rng_for_test(1700).state;
    for (uint64_t i = 0; i < 90 * number_from_environment("SIGHTLINE_GAMES", 1); i++) {
        game_shape shape = {.width = 70, .height = 45, .teams = 5, .actors = 50, .radius = 10};
        shape.rules = i % 3 == 0 ? GAME_RULES_SOME : GAME_RULES_ALL;
        shape.churn_percent = i % 2 ? 20 : 0;
        memory_recording recording = record_and_replay(first + i, shape, 25, &covered);
        free_recording(&recording);
    }
    assert_true(covered.failed_steps > 20 && covered.discards > 20);
    assert_true(covered.starts_after_failure > 0);
    assert_int_equal(covered.command_kinds, ALL_KINDS);
}

static void a_game_of_several_pages_replays(void **state)
{
    (void)state;
    game_shape shape = {.width = 500, .height = 500, .teams = 4, .actors = 9000, .radius = 4};
    shape.rules = GAME_RULES_ALL;
    shape.mostly_moving = true;
    memory_recording recording =
        record_and_replay(rng_for_test(1701).state, shape, 5, &(coverage){0});
    free_recording(&recording);
}

static void worlds_from_saves_of_format_1_replay(void **state)
{
    (void)state;
    static const char *const paths[] = {"tests/save/format-1-rules.save",
                                        "tests/save/format-1-all-pairs.save"};
    for (size_t i = 0; i < 2 * COUNT_OF(paths); i++) {
        save_bytes save = read_save(paths[i / 2]);
        sightline_world *world = NULL;
        assert_ok(sightline_world_load(save.data, save.size, NULL, &world));
        memory_recording recording = {0};
        start_recording(&recording, world);
        for (size_t frame = 0; frame < 6; frame++) {
            assert_ok(frame == i % 2 ? sightline_world_refresh(world)
                                     : sightline_world_step(world));
            note_frame(&recording, world);
        }
        sightline_world_destroy(world);
        sightline_replay_close(assert_replays(&recording, 2, SIGHTLINE_REPLAY_CUT_OFF));
        free_recording(&recording);
        free(save.data);
    }
}

enum { WALKERS = 200 };

static sightline_world *create_walkers(sightline_actor *actors)
{
    sightline_world_options options = sightline_world_defaults(64, 64);
    options.handle_tag = 7;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    for (uint32_t i = 0; i < WALKERS; i++) {
        sightline_actor_options actor = sightline_actor_defaults();
        actor.id = i;
        actor.team = i % 2;
        actor.sight = 6;
        assert_ok(sightline_actor_spawn(world, &actor, &actors[i]));
    }
    return world;
}

static void walk(sightline_world *world, const sightline_actor *actors, uint32_t frame)
{
    for (uint32_t i = 0; i < WALKERS; i++) {
        sightline_point to = {16.1 + i % 9 + 0.137 * frame, 33 + i % 23 + 0.01 * (i % 7) * frame};
        assert_ok(sightline_actor_move(world, actors[i], to));
    }
    assert_ok(sightline_world_step(world));
}

static void steady_moves_are_small_and_repeated_ones_are_free(void **state)
{
    (void)state;
    sightline_actor actors[WALKERS];
    sightline_world *world = create_walkers(actors);
    memory_recording recording = {0};
    start_recording(&recording, world);
    size_t sizes[6];
    for (uint32_t frame = 0; frame < COUNT_OF(sizes); frame++) {
        walk(world, actors, frame < 4 ? frame : 4);
        sizes[frame] = recording.size;
    }
    assert_in_range(sizes[4] - sizes[3], WALKERS, 4 * WALKERS);
    assert_in_range(sizes[5] - sizes[4], 1, 40);
    sightline_world_destroy(world);
    free_recording(&recording);
}

static void every_finite_position_replays_exactly(void **state)
{
    (void)state;
    static const double special[] = {0.0, -0.0, 0x1p-1074, -0x1p1023, 0x1.fffffffffffffp1023,
                                     2,   -2};
    rng random = rng_for_test(1702);
    sightline_actor actors[WALKERS];
    sightline_world *world = create_walkers(actors);
    memory_recording recording = {0};
    start_recording(&recording, world);
    for (uint32_t frame = 0; frame < 60; frame++) {
        for (uint32_t i = 0; i < (frame % 3 ? WALKERS : 1); i++) {
            double x = special[rng_below(&random, COUNT_OF(special))];
            double y = (double)rng_next(&random);
            y = frame % 2 ? ldexp(y, rng_between(&random, -1100, 900)) : (float)y;
            assert_ok(
                sightline_actor_move(world, actors[i], (sightline_point){x, frame % 5 ? y : x}));
        }
        assert_ok(sightline_world_step(world));
        note_frame(&recording, world);
    }
    sightline_replay_close(assert_replays(&recording, 1, SIGHTLINE_REPLAY_CUT_OFF));
    sightline_world_destroy(world);
    free_recording(&recording);
}

static void block_some_pairs(void *context, sightline_pair_check *checks, size_t count,
                             uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        checks[i].a_sees_b &= checks[i].a.id % 3 != 0;
        checks[i].b_sees_a &= checks[i].a.id % 3 != 0;
    }
}

static void the_games_raycast_leaves_the_pairs_out(void **state)
{
    (void)state;
    for (uint32_t enabled_at = 0; enabled_at < 4; enabled_at++) {
        sightline_actor actors[WALKERS];
        sightline_world *world = create_walkers(actors);
        sightline_world *without_matrix = create_walkers(actors);
        sightline_pair_options pairs = sightline_pair_defaults();
        pairs.line_of_sight = block_some_pairs;
        memory_recording recording = {0};
        for (uint32_t frame = 0; frame < 6; frame++) {
            assert_ok(frame == enabled_at ? sightline_pairs_enable(world, &pairs) : SIGHTLINE_OK);
            if (frame == 1) {
                start_recording(&recording, world);
            }
            walk(world, actors, frame);
            walk(without_matrix, actors, frame);
            if (frame >= 1) {
                note_frame(&recording, without_matrix);
            }
        }
        assert_int_not_equal(sightline_world_hash(world), sightline_world_hash(without_matrix));
        assert_ok(sightline_recording_stop(world, NULL, 0));
        sightline_replay *replay = assert_replays(&recording, 2, SIGHTLINE_REPLAY_END);
        sightline_replay_frame end;
        assert_ok(sightline_replay_read(replay, &end));
        assert_true(end.pairs_left_out);
        sightline_replay_close(replay);
        sightline_world_destroy(world);
        sightline_world_destroy(without_matrix);
        free_recording(&recording);
    }
}

static void count_checks(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        ++*(uint8_t *)checks[i].record;
    }
}

static void pairs_replay_if_the_game_only_keeps_records(void **state)
{
    (void)state;
    for (uint32_t started_at = 0; started_at < 4; started_at++) {
        sightline_actor actors[WALKERS];
        sightline_world *world = create_walkers(actors);
        sightline_pair_options pairs = sightline_pair_defaults();
        pairs.response = 7;
        pairs.record_size = 1;
        pairs.refresh_records = count_checks;
        memory_recording recording = {0};
        for (uint32_t frame = 0; frame < 20; frame++) {
            if (frame == started_at) {
                start_recording(&recording, world);
            }
            assert_ok(frame == 1 ? sightline_pairs_enable(world, &pairs) : SIGHTLINE_OK);
            if (frame % 4 == 3) {
                assert_ok(sightline_pairs_set_pace(world, 2, 0));
                assert_ok(sightline_pairs_set_pace(world, pairs.response, 0));
            }
            walk(world, actors, 5 * frame);
            if (frame >= started_at) {
                note_frame(&recording, world);
            }
        }
        sightline_replay_close(assert_replays(&recording, 2, SIGHTLINE_REPLAY_CUT_OFF));
        sightline_world_destroy(world);
        free_recording(&recording);
    }
}

static void attach_frame_number(void *context, const void **attachment, size_t *size)
{
    const memory_recording *recording = context;
    *attachment = &"0123456789"[recording->frame_count];
    *size = 1;
}

static void a_frame_gives_its_net_commands_and_its_attachment(void **state)
{
    (void)state;
    sightline_actor actors[WALKERS];
    sightline_world *world = create_walkers(actors);
    walk(world, actors, 0);
    memory_recording recording = {0};
    sightline_recording_options options = sightline_recording_defaults(write_to_memory, &recording);
    options.attach = attach_frame_number;
    assert_ok(sightline_recording_start(world, &options));
    sightline_actor_options changed = sightline_actor_defaults();
    changed.stealth = true;
    assert_ok(sightline_actor_remove(world, actors[0]));
    assert_ok(sightline_world_discard(world));
    assert_ok(sightline_actor_move(world, actors[5], (sightline_point){1, 1}));
    assert_ok(sightline_actor_move(world, actors[5], (sightline_point){2.5, 3}));
    assert_ok(
        sightline_actor_set(world, actors[9], &changed, SIGHTLINE_SET_STEALTH | SIGHTLINE_SET_EYE));
    assert_ok(sightline_world_refresh(world));
    assert_ok(sightline_recording_stop(world, "end", 3));

    sightline_replay *replay = open_replay(&recording, 1);
    sightline_replay_frame frame;
    assert_status(sightline_replay_step(replay), SIGHTLINE_ERROR_STATE);
    assert_ok(sightline_replay_read(replay, &frame));
    assert_status(sightline_replay_read(replay, &frame), SIGHTLINE_ERROR_STATE);
    assert_int_equal(frame.event, SIGHTLINE_REPLAY_REFRESH);
    assert_int_equal(frame.number, 1);
    assert_int_equal(frame.hash, sightline_world_hash(world));
    assert_int_equal(frame.move_count, 1);
    assert_int_equal(frame.moved[0].bits, actors[5].bits);
    assert_true(frame.positions[0].x == 2.5 && frame.positions[0].y == 3);
    assert_int_equal(frame.command_count, 1);
    assert_int_equal(frame.commands[0].kind, SIGHTLINE_COMMAND_SET);
    assert_int_equal(frame.commands[0].actor.bits, actors[9].bits);
    assert_int_equal(frame.commands[0].fields, SIGHTLINE_SET_STEALTH);
    assert_int_equal(frame.attachment_size, 1);
    assert_memory_equal(frame.attachment, "0", 1);
    assert_ok(sightline_replay_step(replay));
    assert_ok(sightline_replay_read(replay, &frame));
    assert_int_equal(frame.attachment_size, 3);
    assert_memory_equal(frame.attachment, "end", 3);
    sightline_replay_close(replay);
    sightline_world_destroy(world);
    free_recording(&recording);
}

/* Stores the first random game that has every kind of command, while the format is not released. */
static void store_recording_if_asked(void)
{
    game_shape shape = {.width = 30, .height = 20, .teams = 3, .actors = 12, .radius = 6};
    shape.rules = GAME_RULES_ALL;
    coverage covered = {0};
    for (uint64_t seed = 1; getenv("SIGHTLINE_STORE_SAVE") && covered.command_kinds != ALL_KINDS;
         seed++) {
        covered = (coverage){0};
        memory_recording recording = record_and_replay(seed, shape, 25, &covered);
        store_save_if_asked((save_bytes){recording.bytes, recording.size}, STORED_RECORDING);
        free_recording(&recording);
    }
}

/* A replay checks the hash of each frame. */
static void the_stored_recording_of_format_1_replays(void **state)
{
    (void)state;
    store_recording_if_asked();
    save_bytes stored = read_save(STORED_RECORDING);
    memory_recording recording = {.bytes = stored.data, .size = stored.size};
    assert_ok(try_replay(&recording, NULL, &recording.frame_count));
    assert_int_equal(recording.frame_count, 26);
    assert_int_equal(kinds_of_commands(&recording), ALL_KINDS);
    free_recording(&recording);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_games_replay_to_the_same_frames_and_saves),
        cmocka_unit_test(a_game_of_several_pages_replays),
        cmocka_unit_test(worlds_from_saves_of_format_1_replay),
        cmocka_unit_test(steady_moves_are_small_and_repeated_ones_are_free),
        cmocka_unit_test(every_finite_position_replays_exactly),
        cmocka_unit_test(the_games_raycast_leaves_the_pairs_out),
        cmocka_unit_test(pairs_replay_if_the_game_only_keeps_records),
        cmocka_unit_test(a_frame_gives_its_net_commands_and_its_attachment),
        cmocka_unit_test(the_stored_recording_of_format_1_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
