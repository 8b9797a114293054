/* Creates, feeds and reloads one world of a stress game. */
#include "cli/stress/stress_world.h"

#include "platform/assert.h"

#include <stdlib.h>
#include <string.h>

/* A record depends only on its pair's last check, because a step that fails repeats its checks. */
static void record_distances(void *context, sightline_pair_check *checks, size_t count,
                             uint32_t worker)
{
    (void)context;
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        memcpy(checks[i].record, &checks[i].distance, sizeof checks[i].distance);
    }
}

/* Half of the games keep records, and half of those let the callback overlap the host. The grid's
 * random size decides this, so that every play of a game makes the same choice. */
static bool enable_matrix(stress_world *self, cli_error *error)
{
    const random_game *generator = &self->script.generator;
    sightline_pair_options options = generator->pair_options;
    if (self->script.has_records) {
        options.record_size = sizeof(double);
        options.refresh_records = self->refresh_records = record_distances;
        options.overlap = generator->shape.height % 2 == 0;
    }
    return check_status(sightline_pairs_enable(self->runner.world, &options), "turn the matrix on",
                        error);
}

bool stress_world_open(stress_world *self, uint64_t seed, uint32_t index,
                       sightline_world_options *runtime, cli_error *error)
{
    *self = (stress_world){0};
    if (!stress_script_init(&self->script, seed, index, error)) {
        return false;
    }
    const random_game *generator = &self->script.generator;
    if (runtime->map == NULL &&
        !check_status(sightline_map_create(&generator->map_options, &runtime->map),
                      "create the map", error)) {
        return false;
    }
    sightline_world_options *options = &self->options;
    *options = generator->world_options;
    options->map = runtime->map;
    options->pool = runtime->pool;
    options->threads = runtime->threads;
    options->job_size = runtime->job_size;
    options->simd = runtime->simd;
    options->allocator = runtime->allocator;
    options->timeline = 1; /* The packets after a reload must be those of the baseline. */
    options->reserve_grids = runtime->reserve_grids;
    return check_status(sightline_world_create(options, &self->runner.world), "create a world",
                        error) &&
           (!self->script.has_matrix || enable_matrix(self, error));
}

void stress_world_close(stress_world *self)
{
    sightline_world_destroy(self->runner.world);
    game_runner_free(&self->runner);
    stress_script_free(&self->script);
}

bool stress_world_prepare_turn(stress_world *self, cli_error *error)
{
    return self->script.turn_count > self->queued_turns ||
           stress_script_next_turn(&self->script, error);
}

bool stress_world_queue_turn(stress_world *self, game_submit_mode mode, bool uses_lanes,
                             cli_error *error)
{
    SL_ASSERT(self->script.turn_count == self->queued_turns + 1);
    if (!uses_lanes && !stress_script_flatten_lanes(&self->script, error)) {
        return false;
    }
    self->queued_turns++;
    self->refreshes = self->script.refreshes;
    self->runner.mode = mode;
    size_t next = 0;
    return check_status(game_runner_apply(&self->runner, &self->script.generator.commands, &next),
                        "queue a command", error);
}

static sightline_status load_world(stress_world *self, const void *save, size_t size)
{
    sightline_status status = sightline_world_load(save, size, &self->options, &self->runner.world);
    if (status == SIGHTLINE_OK && self->script.has_matrix) {
        status =
            sightline_pairs_set_callbacks(self->runner.world, NULL, self->refresh_records, NULL);
    }
    return status;
}

bool stress_world_reload(stress_world *self, cli_error *error)
{
    sightline_world *original = self->runner.world;
    sightline_save_options options = sightline_save_defaults();
    options.omit_map = sightline_world_frame(original) % 2 == 0;
    size_t size = 0;
    if (!check_status(sightline_world_save_bound(original, &options, &size), "measure a save",
                      error)) {
        return false;
    }
    void *save = malloc(size);
    if (save == NULL) {
        return error_out_of_memory(error);
    }
    self->runner.world = NULL;
    bool ok = check_status(sightline_world_save_with(original, &options, save, size, &size), "save",
                           error) &&
              check_status(load_world(self, save, size), "load", error) &&
              (sightline_world_hash(self->runner.world) == sightline_world_hash(original) ||
               error_failure(error, "a loaded world has another state hash than the saved one"));
    sightline_world_destroy(original);
    free(save);
    return ok;
}
