/* Plays one stress game, and checks each of its worlds after every turn. */
#include "cli/stress/game.h"

#include "cli/stress/client.h"
#include "cli/stress/digest.h"
#include "cli/stress/stress_world.h"
#include "platform/assert.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The first team and the last team each have a client. */
enum { CLIENT_COUNT = 2 };

/* A world and the objects that check it. */
typedef struct checked_world {
    stress_world world;
    delta_checker checker;
    stress_client clients[CLIENT_COUNT];
    bool was_reloaded; /* If this is set, the next packets are snapshots, unlike the baseline's. */
} checked_world;

/* One play of a game, from its first turn to its last. */
typedef struct play_ctx {
    stress_game *game;
    sightline_pool *pool; /* This is NULL in the baseline. */
    uint64_t random;
    checked_world *worlds;
    /* Relaxed order is enough, because the count is read only after all worlds are destroyed. */
    atomic_size_t allocated_bytes;
} play_ctx;

bool stress_game_init(stress_game *game, uint64_t seed, cli_error *error)
{
    *game = (stress_game){.seed = seed, .shape = stress_shape_of(seed)};
    SL_ASSERT(game->shape.worlds <= STRESS_MAX_WORLDS);
    game->baseline = calloc((size_t)game->shape.turns * game->shape.worlds, sizeof(turn_hashes));
    return game->baseline != NULL || error_out_of_memory(error);
}

void stress_game_free(stress_game *game)
{
    free(game->baseline);
}

static bool is_baseline(const play_ctx *play)
{
    return play->pool == NULL;
}

/* Decides whether to apply a variation, on average once in `times`. The baseline has none. */
static bool vary_one_in(play_ctx *play, uint32_t times)
{
    return !is_baseline(play) && random_below(&play->random, times) == 0;
}

static void *allocate_counted(void *context, size_t size)
{
    void *memory = malloc(size);
    atomic_fetch_add_explicit((atomic_size_t *)context, memory ? size : 0, memory_order_relaxed);
    return memory;
}

static void release_counted(void *context, void *memory, size_t size)
{
    atomic_fetch_sub_explicit((atomic_size_t *)context, size, memory_order_relaxed);
    free(memory);
}

static sightline_world_options choose_runtime_options(play_ctx *play)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.threads = is_baseline(play) ? 1 : sightline_pool_threads(play->pool);
    options.pool = play->game->shape.worlds == 1 && vary_one_in(play, 4) ? NULL : play->pool;
    options.job_size = vary_one_in(play, 2) ? 1U << random_below(&play->random, 10) : 0;
    options.simd = vary_one_in(play, 4) ? SIGHTLINE_SIMD_SCALAR : SIGHTLINE_SIMD_AUTO;
    options.reserve_grids = vary_one_in(play, 8);
    if (vary_one_in(play, 2)) {
        options.allocator =
            (sightline_allocator){allocate_counted, release_counted, &play->allocated_bytes};
    }
    return options;
}

typedef bool world_action(play_ctx *play, checked_world *checked, cli_error *error);

/* Stops at the first failure, and leaves that world's index in the game. */
static bool for_each_world(play_ctx *play, world_action *action, cli_error *error)
{
    for (uint32_t i = 0; i < play->game->shape.worlds; i++) {
        play->game->world = i;
        if (!action(play, &play->worlds[i], error)) {
            return false;
        }
    }
    return true;
}

static bool queue_turn(play_ctx *play, stress_world *world, cli_error *error)
{
    if (is_baseline(play)) {
        return stress_world_queue_turn(world, GAME_SUBMIT_SINGLY, false, error);
    }
    game_submit_mode mode = random_below(&play->random, GAME_SUBMIT_MODES);
    return stress_world_queue_turn(world, mode, !vary_one_in(play, 4), error);
}

/* The turn may have been queued already, during the previous step. */
static bool queue_current_turn(play_ctx *play, checked_world *checked, cli_error *error)
{
    stress_world *world = &checked->world;
    return world->queued_turns > play->game->turn ||
           (stress_world_prepare_turn(world, error) && queue_turn(play, world, error));
}

static sightline_status step_or_refresh(const stress_world *world)
{
    return (world->refreshes ? sightline_world_refresh : sightline_world_step)(world->runner.world);
}

/* Sometimes the first attempt gets too small a memory budget, because a step that fails must leave
 * the last frame unchanged. */
static bool advance_world(play_ctx *play, checked_world *checked, cli_error *error)
{
    SL_ASSERT(checked->world.queued_turns == play->game->turn + 1);
    sightline_world *world = checked->world.runner.world;
    sightline_memory memory;
    if (vary_one_in(play, 3) && sightline_world_memory(world, &memory) == SIGHTLINE_OK) {
        uint64_t spare_bytes = UINT64_C(1) << (8 + random_below(&play->random, 16));
        (void)sightline_world_set_budget(world, memory.total + spare_bytes);
        sightline_status status = step_or_refresh(&checked->world);
        (void)sightline_world_set_budget(world, checked->world.options.memory_budget);
        if (status != SIGHTLINE_ERROR_BUDGET) {
            return check_status(status, "step", error);
        }
        if (!delta_checker_verify(&checked->checker, world, error)) {
            return error_add_context(error, "after a step that failed");
        }
    }
    return check_status(step_or_refresh(&checked->world), "step", error);
}

static bool begin_step(play_ctx *play, checked_world *checked, cli_error *error)
{
    (void)play;
    return checked->world.refreshes ||
           check_status(sightline_world_begin(checked->world.runner.world), "begin a step", error);
}

/* Queues the next turn while the step is running, if that is allowed, and then ends the step. */
static bool end_step(play_ctx *play, checked_world *checked, cli_error *error)
{
    stress_world *world = &checked->world;
    if (world->refreshes) {
        return advance_world(play, checked, error);
    }
    if (world->queued_turns < play->game->shape.turns &&
        !(stress_world_prepare_turn(world, error) &&
          (world->script.changes_pace || queue_turn(play, world, error)))) {
        return false;
    }
    return check_status(sightline_world_end(world->runner.world), "end a step", error);
}

static bool refresh_if_due(play_ctx *play, checked_world *checked, cli_error *error)
{
    return !checked->world.refreshes || advance_world(play, checked, error);
}

static bool step_worlds_in_parallel(play_ctx *play, cli_error *error)
{
    sightline_world *stepping[STRESS_MAX_WORLDS];
    size_t count = 0;
    for (uint32_t i = 0; i < play->game->shape.worlds; i++) {
        const stress_world *world = &play->worlds[i].world;
        if (!world->refreshes) {
            stepping[count++] = world->runner.world;
        }
    }
    return check_status(sightline_worlds_step(play->pool, stepping, count, NULL), "step worlds",
                        error) &&
           for_each_world(play, refresh_if_due, error);
}

static bool advance_all_worlds(play_ctx *play, cli_error *error)
{
    if (vary_one_in(play, 3)) {
        return for_each_world(play, begin_step, error) && for_each_world(play, end_step, error);
    }
    if (play->game->shape.worlds > 1 && vary_one_in(play, 2)) {
        return step_worlds_in_parallel(play, error);
    }
    return for_each_world(play, advance_world, error);
}

static bool check_hash(const char *name, uint64_t actual, uint64_t expected, cli_error *error)
{
    return actual == expected || error_failure(error,
                                               "the hash of the %s is %016" PRIx64
                                               ", but was %016" PRIx64 " in the baseline",
                                               name, actual, expected);
}

static bool check_clients_and_hashes(play_ctx *play, checked_world *checked, cli_error *error)
{
    sightline_world *world = checked->world.runner.world;
    turn_hashes actual = {.state = sightline_world_hash(world),
                          .deltas = digest_deltas(world, checked->checker.teams)};
    bool ok = check_status(digest_queries(world, checked->world.script.has_matrix, &actual.queries),
                           "find the nearest enemies", error);
    for (size_t i = 0; ok && i < CLIENT_COUNT; i++) {
        ok = stress_client_update(&checked->clients[i], world, &checked->checker,
                                  vary_one_in(play, 8), &actual.packets, error);
    }
    stress_game *game = play->game;
    SL_ASSERT(game->turn < game->shape.turns && game->world < game->shape.worlds);
    turn_hashes *expected = &game->baseline[game->turn * game->shape.worlds + game->world];
    if (is_baseline(play)) {
        *expected = actual;
    }
    return ok && check_hash("state", actual.state, expected->state, error) &&
           check_hash("deltas", actual.deltas, expected->deltas, error) &&
           check_hash("queries", actual.queries, expected->queries, error) &&
           (checked->was_reloaded ||
            check_hash("packets", actual.packets, expected->packets, error));
}

static bool run_self_check(sightline_world *world, cli_error *error)
{
    const char *fault = NULL;
    sightline_status status = sightline_world_check(world, &fault);
    return status == SIGHTLINE_ERROR_DAMAGED ? error_failure(error, "the self-check: %s", fault)
                                             : check_status(status, "run the self-check", error);
}

static bool check_turn(play_ctx *play, checked_world *checked, cli_error *error)
{
    stress_game *game = play->game;
    sightline_world *world = checked->world.runner.world;
    sightline_stats stats = {0};
    (void)sightline_world_stats(world, &stats);
    if (stats.threads_used > game->max_threads_used) {
        game->max_threads_used = stats.threads_used;
    }
    game->frames++;
    /* The self-check costs as much as a hundred steps, and a wrong counter stays wrong. It
     * therefore runs after the last turn, and seldom before. */
    bool runs_self_check =
        game->turn + 1 == game->shape.turns || vary_one_in(play, 4 * game->shape.turns);
    return delta_checker_add_frame(&checked->checker, world, error) &&
           delta_checker_verify(&checked->checker, world, error) &&
           check_clients_and_hashes(play, checked, error) &&
           (!runs_self_check || run_self_check(world, error));
}

/* A save does not hold queued commands, so a world whose next turn is queued is not reloaded. */
static bool sometimes_reload(play_ctx *play, checked_world *checked, cli_error *error)
{
    bool has_queued_commands = checked->world.queued_turns > play->game->turn + 1;
    checked->was_reloaded = !has_queued_commands && vary_one_in(play, 12);
    return !checked->was_reloaded || stress_world_reload(&checked->world, error);
}

static bool open_worlds(play_ctx *play, sightline_world_options *runtime, cli_error *error)
{
    stress_game *game = play->game;
    game->turn = 0;
    for (uint32_t i = 0; i < game->shape.worlds; i++) {
        checked_world *checked = &play->worlds[i];
        game->world = i;
        if (!stress_world_open(&checked->world, game->seed, i, runtime, error) ||
            !delta_checker_open(&checked->checker, checked->world.runner.world, GAME_FIRST_ID,
                                checked->world.script.generator.id_count, error)) {
            return false;
        }
        checked->clients[CLIENT_COUNT - 1].team = checked->checker.teams - 1;
    }
    return true;
}

static void close_world(checked_world *checked)
{
    stress_world_close(&checked->world);
    delta_checker_close(&checked->checker);
    for (size_t i = 0; i < CLIENT_COUNT; i++) {
        stress_client_close(&checked->clients[i]);
    }
}

static bool play_turns(play_ctx *play, cli_error *error)
{
    for (uint32_t turn = 0; turn < play->game->shape.turns; turn++) {
        play->game->turn = turn;
        if (!for_each_world(play, queue_current_turn, error) || !advance_all_worlds(play, error) ||
            !for_each_world(play, check_turn, error) ||
            !for_each_world(play, sometimes_reload, error)) {
            return false;
        }
    }
    return true;
}

static bool play_game(stress_game *game, sightline_pool *pool, cli_error *error)
{
    play_ctx play = {.game = game,
                     .pool = pool,
                     .random = random_mix(random_mix(game->seed) + sightline_pool_threads(pool)),
                     .worlds = calloc(game->shape.worlds, sizeof(checked_world))};
    if (play.worlds == NULL) {
        return error_out_of_memory(error);
    }
    sightline_world_options runtime = choose_runtime_options(&play);
    bool ok = open_worlds(&play, &runtime, error) && play_turns(&play, error);
    for (uint32_t i = 0; i < game->shape.worlds; i++) {
        close_world(&play.worlds[i]);
    }
    sightline_map_release(runtime.map);
    free(play.worlds);
    size_t leaked = atomic_load_explicit(&play.allocated_bytes, memory_order_relaxed);
    return ok && (leaked == 0 || error_failure(error, "%zu bytes were never released", leaked));
}

bool stress_game_play_baseline(stress_game *game, cli_error *error)
{
    return play_game(game, NULL, error);
}

bool stress_game_play_on(stress_game *game, sightline_pool *pool, cli_error *error)
{
    SL_ASSERT(pool != NULL && game->frames > 0);
    return play_game(game, pool, error);
}
