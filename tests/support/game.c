/* Plays random games on the library and on the reference, frame by frame. */
#include "support/game.h"

#include <stdlib.h>

#include "support/pair_history.h"
#include "support/reference_runner.h"
#include "support/sight_history.h"
#include "support/testing.h"

/* There are three thread counts for each of up to three instruction sets, and one world more. */
#define MAX_WORLDS 10

typedef struct tested_world {
    game_runner runner;
    sightline_world_options options;
} tested_world;

typedef struct game_ctx {
    const game_plan *plan;
    rng random;
    random_game generator;
    ref_world *reference;
    pair_history pairs;
    sight_history sight;
    tested_world worlds[MAX_WORLDS];
    size_t world_count;
    uint64_t refusals_reported;
    game_outcome outcome;
    bool replaced; /* A world was just replaced, so it has no deltas to read during a step. */
} game_ctx;

static comparison comparison_of(const game_ctx *game, const tested_world *tested)
{
    return (comparison){.runner = &tested->runner,
                        .reference = game->reference,
                        .options = &tested->options,
                        .seed = game->plan->seed};
}

/* Returns whether the call failed because the test's allocator refused memory. Any other error
 * fails the test. */
static bool was_refused(game_ctx *game, const tested_world *tested, sightline_status status)
{
    counting_allocator *failing = game->plan->failing;
    if (status == SIGHTLINE_ERROR_MEMORY && failing != NULL &&
        failing->refusals > game->refusals_reported) {
        game->refusals_reported++;
        return true;
    }
    comparison ctx = comparison_of(game, tested);
    expect_ok(&ctx, status);
    return false;
}

static void add_world(game_ctx *game, const sightline_world_options *options, uint32_t threads,
                      sightline_simd simd)
{
    static const uint32_t job_sizes[] = {0, 1, 1, 5};
    tested_world *tested = &game->worlds[game->world_count++];
    tested->runner.mode = rng_below(&game->random, GAME_SUBMIT_MODES);
    tested->options = *options;
    tested->options.threads = threads;
    tested->options.simd = simd;
    tested->options.job_size = job_sizes[rng_below(&game->random, COUNT_OF(job_sizes))];
    tested->options.reserve_grids = rng_percent(&game->random, 15);
    tested->options.actor_capacity = rng_percent(&game->random, 25) ? 20 : 0;
    while (was_refused(game, tested,
                       sightline_world_create(&tested->options, &tested->runner.world))) {
    }
    while (game->plan->pairs &&
           was_refused(game, tested,
                       sightline_pairs_enable(tested->runner.world, &game->pairs.options))) {
    }
}

/* Creates the worlds, and returns the map that they share. */
static sightline_map *add_worlds(game_ctx *game)
{
    static const uint32_t thread_counts[] = {1, 2, 8};
    const game_plan *plan = game->plan;
    sightline_world_options options = game->generator.world_options;
    sightline_map_options map = game->generator.map_options;
    if (plan->failing != NULL) {
        map.allocator = options.allocator = counting_allocator_use(plan->failing);
    }
    while (was_refused(game, game->worlds, sightline_map_create(&map, &options.map))) {
    }
    if (plan->failing != NULL) {
        add_world(game, &options, plan->failing_threads, SIGHTLINE_SIMD_AUTO);
        return options.map;
    }
    for (sightline_simd simd = SIGHTLINE_SIMD_SCALAR; simd <= SIGHTLINE_SIMD_NEON; simd++) {
        for (size_t i = 0; i < COUNT_OF(thread_counts) && sightline_simd_available(simd); i++) {
            add_world(game, &options, thread_counts[i], simd);
        }
    }
    add_world(game, &options, 64, SIGHTLINE_SIMD_AUTO);
    return options.map;
}

/* A failed step may or may not have applied its lanes. The result of any command that is queued
 * after a lane move would then be undefined. */
static bool has_uncertain_lane_moves(const game_ctx *game)
{
    const game_command_list *commands = &game->generator.commands;
    for (size_t i = 0; game->plan->failing != NULL && i < commands->count; i++) {
        if (game_command_uses_lane(&commands->items[i])) {
            return true;
        }
    }
    return false;
}

/* Generates a frame's commands and queues them in every world. They stay in the generator's list
 * until a step has succeeded, and only then does the reference get them. */
static void queue_commands(game_ctx *game, bool is_stepping)
{
    if (has_uncertain_lane_moves(game)) {
        return;
    }
    const game_command_list *commands = &game->generator.commands;
    size_t first = commands->count;
    assert_true(random_game_generate_frame(&game->generator, game->reference->now.scene.frame));
    if (game->plan->add_commands != NULL) {
        game->plan->add_commands(&game->generator.commands, game->plan->shape.teams, &game->random);
    }
    if (game->plan->pairs && !is_stepping) {
        assert_true(random_game_generate_pace(&game->generator));
    }
    for (tested_world *tested = game->worlds; tested < game->worlds + game->world_count; tested++) {
        size_t next = first;
        while (was_refused(game, tested, game_runner_apply(&tested->runner, commands, &next))) {
        }
    }
}

/* The self-check is as slow as the reference, so only one world runs it in each frame. */
static void self_check_one_world(game_ctx *game)
{
    tested_world *tested = &game->worlds[rng_below(&game->random, (uint32_t)game->world_count)];
    sightline_status status;
    do {
        const char *fault = NULL;
        status = sightline_world_check(tested->runner.world, &fault);
        if (status == SIGHTLINE_ERROR_DAMAGED) {
            print_error("self-check: %s\n", fault);
        }
    } while (was_refused(game, tested, status));
}

static void compare_worlds(game_ctx *game)
{
    for (const tested_world *tested = game->worlds; tested < game->worlds + game->world_count;
         tested++) {
        comparison ctx = comparison_of(game, tested);
        compare_queries(ctx, &game->random);
        compare_teams(ctx);
        if (game->plan->pairs) {
            compare_pairs(&game->pairs, ctx, game->worlds->runner.world);
            compare_sight(&game->sight, ctx);
        }
        expect_equal(&ctx, sightline_world_hash(tested->runner.world), game->outcome.hash);
        sightline_stats stats;
        expect_ok(&ctx, sightline_world_stats(tested->runner.world, &stats));
        if (stats.threads_used > game->outcome.threads_used) {
            game->outcome.threads_used = stats.threads_used;
        }
    }
    self_check_one_world(game);
    compare_explanations(
        comparison_of(game, &game->worlds[game->reference->now.scene.frame % game->world_count]),
        &(rng){game->outcome.hash});
}

typedef sightline_status world_call(sightline_world *world);

/* Returns false if memory was refused. That happens only in a game with one world, so the worlds
 * never get out of step. */
static bool call_on_each_world(game_ctx *game, world_call *call)
{
    for (tested_world *tested = game->worlds; tested < game->worlds + game->world_count; tested++) {
        if (was_refused(game, tested, call(tested->runner.world))) {
            return false;
        }
    }
    return true;
}

/* Queues the next commands, and reads the previous frame, while the step is running. */
static bool step_asynchronously(game_ctx *game)
{
    if (!call_on_each_world(game, sightline_world_begin)) {
        return false;
    }
    queue_commands(game, true);
    for (const tested_world *tested = game->worlds; tested < game->worlds + game->world_count;
         tested++) {
        comparison ctx = comparison_of(game, tested);
        compare_teams(ctx);
        if (game->plan->pairs) {
            compare_sight(&game->sight, ctx);
        }
        expect_equal(&ctx, sightline_world_hash(tested->runner.world), game->outcome.hash);
    }
    return call_on_each_world(game, sightline_world_end);
}

/* Plays a step or a refresh. If memory is refused, the reference does not advance. */
static bool play_frame(game_ctx *game)
{
    uint32_t choice = rng_below(&game->random, 100);
    bool refreshes = choice < 12;
    size_t command_count = game->generator.commands.count;
    bool done =
        choice >= 75 && !game->replaced
            ? step_asynchronously(game)
            : call_on_each_world(game, refreshes ? sightline_world_refresh : sightline_world_step);
    game->replaced = false;
    if (done) {
        reference_apply(&game->reference->scene, &game->pairs.options,
                        game->generator.commands.items, command_count);
        game_commands_drop(&game->generator.commands, command_count);
        (refreshes ? ref_refresh : ref_step)(game->reference);
        game->outcome.hash = sightline_world_hash(game->worlds->runner.world);
        if (game->plan->pairs) {
            pair_history_update(&game->pairs, comparison_of(game, game->worlds));
            sight_history_update(&game->sight, comparison_of(game, game->worlds));
        }
    }
    compare_worlds(game);
    return done;
}

static void replace_some_worlds(game_ctx *game)
{
    for (tested_world *tested = game->worlds; tested < game->worlds + game->world_count; tested++) {
        if (rng_percent(&game->random, 15)) {
            tested->runner.world =
                game->plan->replace(game->plan->context, tested->runner.world, &tested->options);
            game->replaced = true;
            comparison ctx = comparison_of(game, tested);
            expect_equal(&ctx, sightline_world_hash(tested->runner.world), game->outcome.hash);
        }
    }
}

static void play_frames(game_ctx *game)
{
    const game_plan *plan = game->plan;
    game->outcome.hash = sightline_world_hash(game->worlds->runner.world);
    for (uint32_t frame = 0; frame < plan->frames; frame++) {
        if (plan->failing_gap > 0) {
            counting_allocator_refuse(plan->failing, rng_below(&game->random, plan->failing_gap),
                                      1);
        }
        queue_commands(game, false);
        while (!play_frame(game)) {
            game->outcome.failed_steps++;
            if (rng_percent(&game->random, 50)) {
                queue_commands(game, false);
            }
        }
        if (plan->replace != NULL && game->generator.commands.count == 0) {
            replace_some_worlds(game);
        }
    }
}

game_outcome game_play(const game_plan *plan)
{
    game_ctx game = {.plan = plan, .random = {~plan->seed}};
    assert_true(random_game_init(&game.generator, plan->seed, plan->shape));
    game.reference = ref_world_create(&game.generator.world_options, &game.generator.map_options);
    game.pairs.options = game.generator.pair_options;
    sightline_map *map = add_worlds(&game);
    play_frames(&game);

    sightline_map_release(map);
    for (size_t i = 0; i < game.world_count; i++) {
        sightline_world_destroy(game.worlds[i].runner.world);
        game_runner_free(&game.worlds[i].runner);
    }
    free(game.pairs.entries);
    sight_history_free(&game.sight);
    ref_world_destroy(game.reference);
    random_game_free(&game.generator);
    return game.outcome;
}

/* Returns a number from a third of `limit` up to `limit`, and often `limit` itself. */
static uint32_t random_up_to(rng *random, uint32_t limit)
{
    return rng_percent(random, 30) ? limit : limit - rng_below(random, limit - limit / 3);
}

uint64_t game_play_series(game_plan plan, uint32_t games)
{
    uint64_t first = rng_for_test(plan.seed).state;
    uint64_t count = games * number_from_environment("SIGHTLINE_GAMES", 1);
    plan.frames = (uint32_t)number_from_environment("SIGHTLINE_FRAMES", plan.frames);
    uint64_t failed_steps = 0;
    for (uint64_t i = 0; i < count; i++) {
        game_plan varied = plan;
        varied.seed = first + i;
        rng random = {varied.seed * 3};
        varied.shape.width = random_up_to(&random, plan.shape.width);
        varied.shape.height = random_up_to(&random, plan.shape.height);
        varied.shape.teams = random_up_to(&random, plan.shape.teams);
        varied.shape.actors = random_up_to(&random, plan.shape.actors);
        failed_steps += game_play(&varied).failed_steps;
    }
    return failed_steps;
}
