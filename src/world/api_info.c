/* The public calls that report a world's options, hash, statistics and memory, and that change its
 * settings. */
#include "base/hash.h"
#include "base/options.h"
#include "world/world.h"

sightline_status sightline_world_get_options(const sightline_world *world,
                                             sightline_world_options *options)
{
    SL_REQUIRE_POINTER(world);
    SL_TRY(sl_options_check(options, sizeof *options, "world"));
    *options = world->options;
    options->threads = sightline_pool_threads(world->dispatcher.pool);
    return SIGHTLINE_OK;
}

sightline_status sightline_world_set_threads(sightline_world *world, uint32_t threads)
{
    SL_TRY(sl_world_require_idle(world));
    return world->own_pool
               ? sightline_pool_set_threads(world->own_pool, threads)
               : SL_FAIL(SIGHTLINE_ERROR_STATE,
                         "the world is on a shared pool: call sightline_pool_set_threads");
}

sightline_status sightline_world_set_profiler(sightline_world *world,
                                              const sightline_profiler *profiler)
{
    SL_TRY(sl_world_require_idle(world));
    return world->own_pool
               ? sightline_pool_set_profiler(world->own_pool, profiler)
               : SL_FAIL(SIGHTLINE_ERROR_STATE,
                         "the world is on a shared pool: call sightline_pool_set_profiler");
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

static uint64_t hash_with(const sightline_world *world, uint64_t pair_hash)
{
    return sl_mix(sl_mix(world->actors.hash, sl_fog_hash(&world->fog)),
                  sl_mix(world->frame, pair_hash));
}

void sl_world_rehash(sightline_world *world)
{
    world->hash = hash_with(world, world->matrix ? sl_matrix_hash(world->matrix) : 0);
}

uint64_t sl_world_hash_without_pairs(const sightline_world *world)
{
    return hash_with(world, 0);
}

sightline_status sightline_world_stats(const sightline_world *world, sightline_stats *stats)
{
    SL_REQUIRE_POINTER(world);
    SL_REQUIRE_POINTER(stats);
    *stats = world->stats;
    return SIGHTLINE_OK;
}

sightline_status sightline_world_memory(const sightline_world *world, sightline_memory *memory)
{
    SL_REQUIRE_POINTER(world);
    SL_REQUIRE_POINTER(memory);
    /* The loads are relaxed. While a step runs, the figures may come from different moments. */
    const uint64_t *bytes = world->memory.bytes_by_tag;
    *memory = (sightline_memory){.actors = ck_pr_load_64(&bytes[SL_MEMORY_ACTORS]),
                                 .grids = ck_pr_load_64(&bytes[SL_MEMORY_GRIDS]),
                                 .terrain = ck_pr_load_64(&bytes[SL_MEMORY_TERRAIN]),
                                 .pairs = ck_pr_load_64(&bytes[SL_MEMORY_PAIRS]),
                                 .frame = ck_pr_load_64(&bytes[SL_MEMORY_FRAME]),
                                 .allocations = ck_pr_load_64(&world->memory.allocations)};
    memory->total =
        memory->actors + memory->grids + memory->terrain + memory->pairs + memory->frame;
    return SIGHTLINE_OK;
}
