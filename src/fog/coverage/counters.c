/* Allocates, resets and frees the tiles of counters. */
#include "fog/coverage/counters.h"

#include "base/atomic_bitset.h"

#include <string.h>

enum { TILES_PER_JOB = 200 };

void sl_tile_release(sl_tile_slot *slot, sl_memory *memory)
{
    for (size_t i = 0; slot->tile && i < SL_PLANE_GROUPS - 1; i++) {
        sl_release(memory, slot->tile->higher[i]);
    }
    sl_release(memory, slot->tile);
    *slot = (sl_tile_slot){0};
}

static void destroy_coalition_tiles(sl_memory *memory, sl_tile_slot *slots, uint32_t tile_count)
{
    for (uint32_t tile_index = 0; slots && tile_index < tile_count; tile_index++) {
        sl_tile_release(&slots[tile_index], memory);
    }
    sl_release(memory, slots);
}

void sl_counters_destroy(sl_counters *counters)
{
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        sl_sense_grid *grid = &counters->senses[sense];
        for (uint32_t coalition = 0; grid->by_coalition && coalition < counters->coalition_count;
             coalition++) {
            destroy_coalition_tiles(counters->memory, grid->by_coalition[coalition],
                                    grid->tile_count);
        }
        for (size_t i = 0; grid->coverage && i < (size_t)grid->tile_count * counters->group_count;
             i++) {
            sl_release(counters->memory, grid->coverage[i]);
        }
        sl_release(counters->memory, grid->by_coalition);
        sl_release(counters->memory, grid->coverage);
        sl_release(counters->memory, grid->dirty_tiles);
    }
    sl_release(counters->memory, counters->tiles_to_resolve);
}

sightline_status sl_counters_ensure_sense(sl_counters *counters, uint32_t sense, const sl_grid *map,
                                          uint32_t coarseness)
{
    sl_sense_grid *grid = &counters->senses[sense];
    if (grid->by_coalition) {
        return SIGHTLINE_OK;
    }
    sl_memory *memory = counters->memory;
    uint32_t shift = SL_TILE_SHIFT + coarseness;
    grid->columns = ((uint32_t)(map->width - 1) >> shift) + 1;
    grid->rows = ((uint32_t)(map->height - 1) >> shift) + 1;
    grid->tile_count = grid->columns * grid->rows;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_GRIDS, (size_t)grid->tile_count * counters->group_count,
                         sizeof(sl_coverage *), &grid->coverage));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_GRIDS, sl_words_for(grid->tile_count), sizeof(uint64_t),
                         &grid->dirty_tiles));
    /* This array comes last, because it marks the grid as complete. */
    return sl_allocate(memory, SL_MEMORY_GRIDS, counters->coalition_count, sizeof(sl_tile_slot *),
                       &grid->by_coalition);
}

sightline_status sl_counters_ensure_coverage(const sl_counters *counters, const sl_sense_grid *grid,
                                             uint32_t coalition, uint32_t tile_index,
                                             sl_coverage **coverage)
{
    sl_coverage **place =
        &sl_tile_coverage(counters, grid, tile_index)[coalition / SL_GROUP_MEMBERS];
    if (*place == NULL) {
        SL_TRY(sl_allocate(counters->memory, SL_MEMORY_GRIDS, 1, sizeof(sl_coverage), place));
    }
    *coverage = *place;
    return SIGHTLINE_OK;
}

uint64_t sl_counters_max_tiles(const sl_counters *counters)
{
    uint64_t tile_count = 0;
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        tile_count += counters->senses[sense].by_coalition ? counters->senses[sense].tile_count : 0;
    }
    return tile_count * counters->coalitions_in_use;
}

static void reset_tile(sl_tile_slot *slot, bool redraw_mode)
{
    sl_tile *tile = slot->tile;
    memset(&tile->lowest, 0, sizeof tile->lowest);
    for (size_t i = 0; i < SL_PLANE_GROUPS - 1 && tile->higher[i]; i++) {
        memset(tile->higher[i], 0, sizeof(sl_plane_group));
    }
    slot->dirty_blocks = redraw_mode ? 0 : SL_ALL_BLOCKS;
}

typedef struct reset_ctx {
    const sl_counters *counters;
    uint32_t job_count;
} reset_ctx;

static sightline_status reset_job(void *context, sl_job job)
{
    const reset_ctx *ctx = context;
    const sl_counters *counters = ctx->counters;
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sl_sense_grid *grid = &counters->senses[sense];
        sl_range range = sl_split_range(grid->tile_count, ctx->job_count, job.index);
        for (uint32_t coalition = 0; grid->by_coalition && coalition < counters->coalition_count;
             coalition++) {
            for (uint32_t tile_index = range.begin;
                 grid->by_coalition[coalition] && tile_index < range.end; tile_index++) {
                if (grid->by_coalition[coalition][tile_index].tile) {
                    reset_tile(&grid->by_coalition[coalition][tile_index], counters->redraw_mode);
                }
            }
        }
    }
    return SIGHTLINE_OK;
}

void sl_counters_reset(sl_counters *counters, sl_dispatcher *dispatcher, bool redraw_mode)
{
    counters->redraw_mode = redraw_mode;
    reset_ctx ctx = {counters,
                     sl_workers_for(dispatcher, sl_counters_max_tiles(counters), TILES_PER_JOB)};
    (void)sl_parallel_for(dispatcher, "reset counters", ctx.job_count, 1, reset_job, &ctx);
}

void sl_sense_grid_mark_all(const sl_sense_grid *grid)
{
    for (uint32_t tile_index = 0; grid->by_coalition && tile_index < grid->tile_count;
         tile_index++) {
        sl_bitset_add(grid->dirty_tiles, tile_index);
    }
}

void sl_counters_mark_dirty(const sl_counters *counters, const sl_block_delta *delta)
{
    const sl_sense_grid *grid = &counters->senses[sl_sense_of_id(delta->counters_id)];
    uint32_t tile_index = sl_delta_tile_index(grid, delta);
    sl_tile_slot *slot = &grid->by_coalition[sl_coalition_of_id(delta->counters_id)][tile_index];
    uint32_t block = 1U << sl_delta_block(delta);
    SL_ASSERT(slot->tile == delta->tile);
    /* These atomics are relaxed: other jobs only add bits, and the join of the parallel-for orders
     * them. */
    if ((ck_pr_load_32(&slot->dirty_blocks) & block) == 0) {
        ck_pr_or_32(&slot->dirty_blocks, block);
        sl_atomic_bitset_add(grid->dirty_tiles, tile_index);
    }
}

uint32_t sl_tile_counter(const sl_tile *tile, int32_t x, int32_t y)
{
    uint32_t block = sl_cell_patch(x, y) / SL_BLOCK_PATCHES;
    uint32_t count = 0;
    for (uint32_t plane = 0; plane < SL_PLANE_GROUPS * SL_GROUP_PLANES; plane++) {
        uint32_t index = plane / SL_GROUP_PLANES;
        const sl_plane_group *group = index == 0 ? &tile->lowest : tile->higher[index - 1];
        if (group == NULL) {
            break;
        }
        count |= (group->planes[block][plane % SL_GROUP_PLANES][y & 7] >> (x & 31) & 1) << plane;
    }
    return count;
}
