#include "cli/stress/game.h"

#include "cli/stress/client.h"
#include "cli/stress/digest.h"
#include "cli/stress/seat.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { CLIENTS = 2 };

typedef struct table {
    seat seat;
    ledger books;
    client clients[CLIENTS];
    bool reloaded; /* since the last frame, so the next packets are snapshots */
} table;

typedef struct play {
    game *game;
    sightline_pool *pool; /* NULL for the plain play */
    uint64_t dice;
    table *tables;
    atomic_size_t held; /* bytes; relaxed, since it is read only when all worlds are gone */
} play;

bool game_make(game *self, uint64_t seed, cli_error *error)
{
    *self = (game){.seed = seed, .shape = shape_of(seed)};
    self->marks = calloc((size_t)self->shape.turns * self->shape.worlds, sizeof(marks));
    bool ok = self->marks != NULL || error_out_of_memory(error);
    for (uint32_t i = 0; ok && i < self->shape.worlds; i++) {
        ok = script_make(&self->scripts[i], seed, i, error);
    }
    return ok;
}

void game_free(game *self)
{
    for (uint32_t i = 0; i < self->shape.worlds; i++) {
        script_free(&self->scripts[i]);
    }
    free(self->marks);
}

/* Never in the plain play. */
static bool one_in(play *self, uint32_t times)
{
    return self->pool != NULL && random_below(&self->dice, times) == 0;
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

static sightline_world_options choose_running(play *self)
{
    sightline_world_options running = sightline_world_defaults(0, 0);
    running.threads = self->pool != NULL ? sightline_pool_threads(self->pool) : 1;
    running.pool = self->game->shape.worlds == 1 && one_in(self, 4) ? NULL : self->pool;
    running.job_size = one_in(self, 2) ? 1U << random_below(&self->dice, 10) : 0;
    running.simd = one_in(self, 4) ? SIGHTLINE_SIMD_SCALAR : SIGHTLINE_SIMD_AUTO;
    running.reserve_grids = one_in(self, 8);
    if (one_in(self, 2)) {
        running.allocator = (sightline_allocator){allocate_counted, release_counted, &self->held};
    }
    return running;
}

typedef bool table_task(play *self, table *at, cli_error *error);

static bool at_each_table(play *self, table_task *task, cli_error *error)
{
    for (uint32_t i = 0; i < self->game->shape.worlds; i++) {
        self->game->world = i;
        if (!task(self, &self->tables[i], error)) {
            return false;
        }
    }
    return true;
}

static bool queue_turn(play *self, table *at, cli_error *error)
{
    handing how = self->pool != NULL ? random_below(&self->dice, HANDING_COUNT) : HAND_SINGLY;
    return seat_queue(&at->seat, how, error);
}

static bool queue_if_due(play *self, table *at, cli_error *error)
{
    return at->seat.queued > self->game->turn || queue_turn(self, at, error);
}

static sightline_status advance(const seat *at)
{
    return (at->refreshes ? sightline_world_refresh : sightline_world_step)(at->game.world);
}

/* Now and then with too small a budget first: a step that fails must leave no trace. */
static bool step_alone(play *self, table *at, cli_error *error)
{
    sightline_world *world = at->seat.game.world;
    sightline_memory memory;
    if (one_in(self, 3) && sightline_world_memory(world, &memory) == SIGHTLINE_OK) {
        uint64_t spare = UINT64_C(1) << (8 + random_below(&self->dice, 16));
        (void)sightline_world_set_budget(world, memory.total + spare);
        sightline_status status = advance(&at->seat);
        (void)sightline_world_set_budget(world, at->seat.settings.world.memory_budget);
        if (status != SIGHTLINE_ERROR_BUDGET) {
            return check_status(status, "step", error);
        }
        if (!ledger_audit(&at->books, world, error)) {
            return error_add_context(error, "after a step that failed");
        }
    }
    return check_status(advance(&at->seat), "step", error);
}

static bool begin_step(play *self, table *at, cli_error *error)
{
    (void)self;
    return at->seat.refreshes ||
           check_status(sightline_world_begin(at->seat.game.world), "begin a step", error);
}

/* The next turn is queued while the step runs. */
static bool end_step(play *self, table *at, cli_error *error)
{
    if (at->seat.refreshes) {
        return step_alone(self, at, error);
    }
    uint32_t next = at->seat.queued;
    bool waits = next == self->game->shape.turns || at->seat.script->turns[next].paced;
    return (waits || queue_turn(self, at, error)) &&
           check_status(sightline_world_end(at->seat.game.world), "end a step", error);
}

static bool refresh_if_due(play *self, table *at, cli_error *error)
{
    return !at->seat.refreshes || step_alone(self, at, error);
}

static bool step_side_by_side(play *self, cli_error *error)
{
    sightline_world *worlds[MOST_WORLDS];
    size_t count = 0;
    for (const table *at = self->tables; at < self->tables + self->game->shape.worlds; at++) {
        if (!at->seat.refreshes) {
            worlds[count++] = at->seat.game.world;
        }
    }
    return check_status(sightline_worlds_step(self->pool, worlds, count, NULL), "step worlds",
                        error) &&
           at_each_table(self, refresh_if_due, error);
}

static bool step_all(play *self, cli_error *error)
{
    if (one_in(self, 3)) {
        return at_each_table(self, begin_step, error) && at_each_table(self, end_step, error);
    }
    if (self->game->shape.worlds > 1 && one_in(self, 2)) {
        return step_side_by_side(self, error);
    }
    return at_each_table(self, step_alone, error);
}

static bool same_mark(const char *name, uint64_t found, uint64_t plain, cli_error *error)
{
    return found == plain || error_failure(error,
                                           "the hash of the %s is %016" PRIx64
                                           ", but was %016" PRIx64 " in the plain play",
                                           name, found, plain);
}

static bool take_marks(play *self, table *at, cli_error *error)
{
    sightline_world *world = at->seat.game.world;
    marks found = {sightline_world_hash(world), digest_deltas(world, at->books.teams), 0, 0};
    bool ok = digest_queries(world, settings_want_pairs(&at->seat.settings), &found.queries, error);
    for (size_t i = 0; ok && i < CLIENTS; i++) {
        ok = client_follow(&at->clients[i], world, &at->books, one_in(self, 8), &found.packets,
                           error);
    }
    game *whole = self->game;
    marks *plain = &whole->marks[whole->turn * whole->shape.worlds + whole->world];
    if (self->pool == NULL) {
        *plain = found;
    }
    return ok && same_mark("state", found.state, plain->state, error) &&
           same_mark("deltas", found.deltas, plain->deltas, error) &&
           same_mark("queries", found.queries, plain->queries, error) &&
           (at->reloaded || same_mark("packets", found.packets, plain->packets, error));
}

static bool check_world(sightline_world *world, cli_error *error)
{
    const char *fault = NULL;
    sightline_status status = sightline_world_check(world, &fault);
    return status == SIGHTLINE_ERROR_DAMAGED ? error_failure(error, "the self-check: %s", fault)
                                             : check_status(status, "run the self-check", error);
}

/* The self-check costs as much as a hundred steps, and a wrong counter stays wrong. So it runs at
 * the end, and otherwise seldom. */
static bool judge_turn(play *self, table *at, cli_error *error)
{
    game *whole = self->game;
    sightline_world *world = at->seat.game.world;
    sightline_stats stats = {0};
    (void)sightline_world_stats(world, &stats);
    whole->widest = stats.threads_used > whole->widest ? stats.threads_used : whole->widest;
    whole->frames++;
    bool checks = whole->turn + 1 == whole->shape.turns || one_in(self, 4 * whole->shape.turns);
    if (!ledger_enter(&at->books, world, error) || !ledger_audit(&at->books, world, error) ||
        !take_marks(self, at, error) || (checks && !check_world(world, error))) {
        return false;
    }
    at->reloaded = at->seat.queued == whole->turn + 1 && one_in(self, 12);
    return !at->reloaded || seat_reload(&at->seat, error);
}

static bool play_turns(play *self, sightline_world_options *running, cli_error *error)
{
    game *whole = self->game;
    whole->turn = 0;
    for (uint32_t i = 0; i < whole->shape.worlds; i++) {
        table *at = &self->tables[i];
        whole->world = i;
        if (!seat_open(&at->seat, &whole->scripts[i], running, error) ||
            !ledger_open(&at->books, at->seat.game.world, whole->shape.actors, error)) {
            return false;
        }
        at->clients[CLIENTS - 1].team = at->books.teams - 1;
    }
    for (uint32_t next = 0; next < whole->shape.turns; next++) {
        whole->turn = next;
        if (!at_each_table(self, queue_if_due, error) || !step_all(self, error) ||
            !at_each_table(self, judge_turn, error)) {
            return false;
        }
    }
    return true;
}

static void clear_table(table *at)
{
    seat_close(&at->seat);
    ledger_close(&at->books);
    for (size_t i = 0; i < CLIENTS; i++) {
        client_close(&at->clients[i]);
    }
}

bool game_play_on(game *self, sightline_pool *pool, cli_error *error)
{
    play one = {.game = self,
                .pool = pool,
                .dice = random_mix(random_mix(self->seed) + sightline_pool_threads(pool)),
                .tables = calloc(self->shape.worlds, sizeof(table))};
    if (one.tables == NULL) {
        return error_out_of_memory(error);
    }
    sightline_world_options running = choose_running(&one);
    bool ok = play_turns(&one, &running, error);
    for (uint32_t i = 0; i < self->shape.worlds; i++) {
        clear_table(&one.tables[i]);
    }
    sightline_map_release(running.map);
    free(one.tables);
    size_t held = atomic_load_explicit(&one.held, memory_order_relaxed);
    return ok && (held == 0 || error_failure(error, "%zu bytes were never released", held));
}

bool game_play_plainly(game *self, cli_error *error)
{
    return game_play_on(self, NULL, error);
}
