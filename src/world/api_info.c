/* What a world tells about itself, and the settings that can change. */
#include "base/hash.h"
#include "base/options.h"
#include "world/world.h"

sightline_status sightline_world_get_options(const sightline_world *world,
                                             sightline_world_options *options)
{
    SL_TRY(sl_require(world != NULL));
    SL_TRY(sl_options_check(options, sizeof *options));
    *options = world->options;
    options->threads = sightline_pool_threads(world->dispatcher.pool);
    return SIGHTLINE_OK;
}

sightline_status sightline_world_set_threads(sightline_world *world, uint32_t threads)
{
    SL_TRY(sl_world_require_idle(world));
    return world->own_pool ? sightline_pool_set_threads(world->own_pool, threads)
                           : SIGHTLINE_ERROR_STATE;
}

sightline_status sightline_world_set_budget(sightline_world *world, uint64_t bytes)
{
    SL_TRY(sl_world_require_idle(world));
    world->memory.budget = bytes;
    world->options.memory_budget = bytes;
    return SIGHTLINE_OK;
}

uint64_t sightline_world_frame(const sightline_world *world)
{
    return world ? world->frame : 0;
}

uint64_t sightline_world_hash(const sightline_world *world)
{
    return world ? world->hash : 0;
}

void sl_world_rehash(sightline_world *world)
{
    world->hash = sl_mix(sl_mix(world->actors.hash, sl_fog_hash(&world->fog)),
                         sl_mix(world->frame, world->matrix ? sl_matrix_hash(world->matrix) : 0));
}

sightline_status sightline_world_stats(const sightline_world *world, sightline_stats *stats)
{
    SL_TRY(sl_require(world != NULL && stats != NULL));
    *stats = world->stats;
    return SIGHTLINE_OK;
}

sightline_status sightline_world_memory(const sightline_world *world, sightline_memory *memory)
{
    SL_TRY(sl_require(world != NULL && memory != NULL));
    /* Relaxed: while a step runs, each figure is true of some moment in it. */
    const uint64_t *accounts = world->memory.bytes_by_tag;
    *memory = (sightline_memory){.actors = ck_pr_load_64(&accounts[SL_MEMORY_ACTORS]),
                                 .grids = ck_pr_load_64(&accounts[SL_MEMORY_GRIDS]),
                                 .terrain = ck_pr_load_64(&accounts[SL_MEMORY_TERRAIN]),
                                 .pairs = ck_pr_load_64(&accounts[SL_MEMORY_PAIRS]),
                                 .frame = ck_pr_load_64(&accounts[SL_MEMORY_FRAME]),
                                 .allocations = ck_pr_load_64(&world->memory.allocations)};
    memory->total =
        memory->actors + memory->grids + memory->terrain + memory->pairs + memory->frame;
    return SIGHTLINE_OK;
}

static const char *check_actors(const sightline_world *world)
{
    const sl_actors *actors = &world->actors;
    const sl_spatial_grid *places = &world->spatial_grid;
    uint64_t hash = 0;
    size_t unlisted = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        hash += sl_state_hash(&actors->now[slot]);
        unlisted += sl_is_actor_on_map(&actors->now[slot]);
    }
    for (uint32_t row = 0; row < places->rows; row++) {
        for (uint32_t column = 0; column < places->columns; column++) {
            uint32_t slot = sl_spatial_first(places, column, row);
            for (; slot != SL_NO_SLOT; slot = sl_spatial_next(places, slot), unlisted--) {
                const sl_actor_state *actor = &actors->now[slot];
                if (unlisted == 0 || !sl_is_actor_on_map(actor) ||
                    (uint32_t)actor->x >> SL_BUCKET_SHIFT != column ||
                    (uint32_t)actor->y >> SL_BUCKET_SHIFT != row) {
                    return "an actor is listed where it does not stand";
                }
            }
        }
    }
    if (unlisted > 0) {
        return "an actor is not listed where it stands";
    }
    return hash == actors->hash ? NULL : "the running hash is not that of the actors";
}

sightline_status sightline_world_check(sightline_world *world, const char **fault)
{
    SL_TRY(sl_world_require_idle(world));
    const char *found = check_actors(world);
    if (found == NULL) {
        SL_TRY(sl_fog_check(&world->fog, world->frame, &found));
    }
    if (found == NULL && world->matrix) {
        sl_scene scene = sl_world_scene(world);
        found = sl_matrix_check(world->matrix, &scene);
    }
    if (fault) {
        *fault = found;
    }
    return found ? SIGHTLINE_ERROR_DAMAGED : SIGHTLINE_OK;
}
