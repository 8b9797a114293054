#include "cli/stress/seat.h"

#include "cli/playback/apply.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A record that depends only on its pair's last check, since a failed step repeats checks. */
static void note_distances(void *context, sightline_pair_check *checks, size_t count,
                           uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        memcpy(checks[i].record, &checks[i].distance, sizeof checks[i].distance);
    }
}

static bool make_world(seat *self, sightline_world_options *running, cli_error *error)
{
    if (running->map == NULL && !terrain_create_map(&self->game.terrain, &running->map, error)) {
        return false;
    }
    self->settings = self->game.settings;
    sightline_world_options *options = &self->settings.world;
    options->map = running->map;
    options->pool = running->pool;
    options->threads = running->threads;
    options->job_size = running->job_size;
    options->simd = running->simd;
    options->allocator = running->allocator;
    options->reserve_grids = running->reserve_grids;
    options->lanes = SEAT_LANES;
    /* Half of the games keep records. */
    if (self->game.terrain.width % 2 == 0) {
        self->settings.pairs.record_size = sizeof(double);
        self->settings.pairs.refresh_records = note_distances;
        self->settings.pairs.overlap = self->game.terrain.height % 2 == 0;
    }
    sightline_world_destroy(self->game.world);
    return settings_create_world(&self->settings, running->map, &self->game.world, error);
}

bool seat_open(seat *self, const script *plot, sightline_world_options *running, cli_error *error)
{
    size_t most = 1;
    for (uint32_t i = 0; i < plot->shape.turns; i++) {
        most = plot->turns[i].move_count > most ? plot->turns[i].move_count : most;
    }
    *self = (seat){.script = plot,
                   .text = fmemopen(plot->text, plot->text_size, "r"),
                   .movers = calloc(most, sizeof *self->movers),
                   .positions = calloc(most, sizeof *self->positions),
                   .cells = calloc(most, sizeof *self->cells)};
    if (!self->text || !self->movers || !self->positions || !self->cells) {
        return error_out_of_memory(error);
    }
    playback_options options = playback_defaults();
    options.scenario = "the game without its moves";
    options.stream = self->text;
    options.settings.world.threads = 1;
    options.settings.given = OPTION_BIT(SETTING_THREADS);
    return playback_open(&self->game, &options, error) && make_world(self, running, error);
}

void seat_close(seat *self)
{
    playback_close(&self->game);
    if (self->text != NULL) {
        (void)fclose(self->text);
    }
    free(self->movers);
    free(self->positions);
    free(self->cells);
}

static bool queue_text(seat *self, cli_error *error)
{
    game_state *game = &self->game;
    id_map_sweep(&game->actors);
    id_map_sweep(&game->sources);
    input_command *next = &game->pending;
    while (scenario_next(game->scenario, next, error) == READ_OK) {
        if (next->kind == INPUT_STEP || next->kind == INPUT_REFRESH) {
            self->refreshes = next->kind == INPUT_REFRESH;
            return true;
        }
        if (!apply_command(game, next, error)) {
            return false;
        }
    }
    return false;
}

typedef struct lane {
    const seat *owner;
    bool by_cells;
    uint32_t index;
    size_t first, count;
    sightline_status status;
    pthread_t thread;
} lane;

static void *fill_lane(void *argument)
{
    lane *self = argument;
    const seat *from = self->owner;
    const sightline_actor *actors = from->movers + self->first;
    self->status = self->by_cells
                       ? sightline_lane_move_to_cells(from->game.world, self->index, actors,
                                                      from->cells + self->first, self->count)
                       : sightline_lane_move(from->game.world, self->index, actors,
                                             from->positions + self->first, self->count);
    return NULL;
}

/* The lanes take the moves in order, so the later of two still has the last word. */
static sightline_status move_by_lanes(const seat *self, const turn *next)
{
    lane lanes[SEAT_LANES];
    uint32_t started = 0;
    for (; started < SEAT_LANES; started++) {
        size_t first = next->move_count * started / SEAT_LANES;
        size_t end = next->move_count * (started + 1) / SEAT_LANES;
        lanes[started] = (lane){self, next->by_cells, started, first, .count = end - first};
        if (pthread_create(&lanes[started].thread, NULL, fill_lane, &lanes[started]) != 0) {
            break;
        }
    }
    sightline_status status = started < SEAT_LANES ? SIGHTLINE_ERROR_THREAD : SIGHTLINE_OK;
    for (uint32_t i = 0; i < started; i++) {
        pthread_join(lanes[i].thread, NULL);
        status = status == SIGHTLINE_OK ? lanes[i].status : status;
    }
    return status;
}

static sightline_status hand_in(const seat *self, const turn *next, handing how)
{
    sightline_world *world = self->game.world;
    size_t count = next->move_count;
    if (how == HAND_LANES) {
        return move_by_lanes(self, next);
    }
    if (how == HAND_BATCH) {
        return next->by_cells
                   ? sightline_actors_move_to_cells(world, self->movers, self->cells, count)
                   : sightline_actors_move(world, self->movers, self->positions, count);
    }
    sightline_status status = SIGHTLINE_OK;
    for (size_t i = 0; i < count && status == SIGHTLINE_OK; i++) {
        status = sightline_actor_move(world, self->movers[i], self->positions[i]);
    }
    return status;
}

bool seat_queue(seat *self, handing how, cli_error *error)
{
    const turn *next = &self->script->turns[self->queued++];
    if (!queue_text(self, error)) {
        return false;
    }
    for (size_t i = 0; i < next->move_count; i++) {
        move one = next->moves[i];
        self->movers[i] = id_map_find(&self->game.actors, (label){one.actor, NULL})->actor;
        self->positions[i] = place_position(one.to, self->script->cell_size);
        self->cells[i] = (sightline_cell){(one.to.x - QUARTERS / 2) / QUARTERS,
                                          (one.to.y - QUARTERS / 2) / QUARTERS};
    }
    return check_status(hand_in(self, next, how), "move", error);
}

static sightline_status load(const seat *self, const void *save, size_t size,
                             sightline_world **world)
{
    const sightline_pair_options *pairs = &self->settings.pairs;
    sightline_status status = sightline_world_load(save, size, &self->settings.world, world);
    if (status == SIGHTLINE_OK && settings_want_pairs(&self->settings)) {
        status = sightline_pairs_set_callbacks(*world, NULL, pairs->refresh_records, NULL);
    }
    return status;
}

bool seat_reload(seat *self, cli_error *error)
{
    sightline_world *saved = self->game.world;
    size_t size = 0;
    sightline_status status = sightline_world_save(saved, NULL, 0, NULL, 0, &size);
    if (status != SIGHTLINE_ERROR_BUFFER) {
        return error_failure(error, "cannot measure a save: %s", sightline_status_text(status));
    }
    void *save = malloc(size);
    if (save == NULL) {
        return error_out_of_memory(error);
    }
    self->game.world = NULL;
    bool ok =
        check_status(sightline_world_save(saved, NULL, 0, save, size, &size), "save", error) &&
        check_status(load(self, save, size, &self->game.world), "load", error) &&
        (sightline_world_hash(self->game.world) == sightline_world_hash(saved) ||
         error_failure(error, "a loaded world has another state hash than the saved one"));
    sightline_world_destroy(saved);
    free(save);
    return ok;
}
