/* Turns the counters of the dirty tiles into coverage. Most of its time is spent waiting for
 * memory, so each tile is prefetched while the one before it is resolved. */
#include "fog/coverage/resolve.h"

#include <string.h>

enum { TILES_PER_JOB = 6 };

/* Moves the cells of these blocks from `by_others` to `by_owner`. */
static void merge_redrawn_cells(sl_redrawn_cells *cells, uint32_t blocks)
{
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        uint32_t rows[SL_BLOCK_ROWS];
        memcpy(rows, cells->by_others[block], sizeof rows);
        memset(cells->by_others[block], 0, sizeof rows);
        for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
            cells->by_owner[block][row] |= rows[row];
        }
    }
}

/* Replaces one coalition's coverage in these blocks by `covered`, and returns the patches that
 * changed. `member` is the coalition's index in its group. The cells that changed are ORed into
 * `changed_cells`, unless it is NULL. */
static uint64_t replace_blocks(sl_coverage *coverage, uint32_t member, const uint64_t *covered,
                               uint32_t blocks, uint64_t *changed_cells)
{
    uint64_t patches = 0;
    for (; blocks != 0; blocks &= blocks - 1) {
        size_t first = (size_t)sl_lowest_bit(blocks) * SL_BLOCK_PATCHES;
        uint64_t block_patches = 0;
        SL_UNROLL(4)
        for (size_t i = SL_BLOCK_PATCHES; i-- > 0;) {
            uint64_t difference = coverage->patches[first + i][member] ^ covered[first + i];
            coverage->patches[first + i][member] = covered[first + i];
            if (changed_cells) {
                changed_cells[first + i] |= difference;
            }
            block_patches = 2 * block_patches + (difference != 0);
        }
        patches |= block_patches << first;
    }
    return patches;
}

/* This is the fast path of replace_blocks for a whole tile, without `changed_cells`. */
static uint64_t replace_all(sl_coverage *coverage, uint32_t member, const uint64_t *covered)
{
    uint64_t patches = 0;
    SL_UNROLL(16)
    for (size_t patch = SL_TILE_PATCHES; patch-- > 0;) {
        patches = 2 * patches + (coverage->patches[patch][member] != covered[patch]);
        coverage->patches[patch][member] = covered[patch];
    }
    return patches;
}

/* Resolves one coalition's tile, and reports the changes as replace_blocks does. */
static uint64_t resolve_tile(const sl_fog_kernels *kernels, bool redraw_mode, sl_tile_slot *slot,
                             sl_coverage *coverage, uint32_t coalition, uint64_t *changed_cells)
{
    SL_ASSERT(slot->tile != NULL);
    uint64_t covered[SL_TILE_PATCHES];
    uint32_t blocks = redraw_mode ? SL_ALL_BLOCKS : slot->dirty_blocks;
    if (redraw_mode) {
        merge_redrawn_cells(&slot->tile->redrawn, slot->dirty_blocks);
        kernels->resolve_redrawn(&slot->tile->redrawn, covered);
    } else {
        kernels->resolve_counters(slot->tile, blocks, covered);
        slot->second = slot->tile->higher[0];
    }
    slot->dirty_blocks = 0;
    uint32_t member = coalition % SL_GROUP_MEMBERS;
    return blocks == SL_ALL_BLOCKS && changed_cells == NULL
               ? replace_all(coverage, member, covered)
               : replace_blocks(coverage, member, covered, blocks, changed_cells);
}

/* Lists the coalitions whose tile must be resolved, at one tile index of one sense. */
typedef struct tile_work {
    const sl_sense_grid *grid;
    uint32_t sense, tile_index, coalition_count;
    uint8_t coalitions[SL_MAX_COALITIONS];
} tile_work;

/* `key` is an entry of `tiles_to_resolve`: tile_index * SIGHTLINE_MAX_SENSES + sense. */
static void find_dirty_coalitions(const sl_resolve_ctx *ctx, uint32_t key, tile_work *work)
{
    uint32_t tile_index = key / SIGHTLINE_MAX_SENSES;
    work->sense = key % SIGHTLINE_MAX_SENSES;
    work->tile_index = tile_index;
    work->grid = &ctx->counters->senses[work->sense];
    sl_tile_slot *const *by_coalition = work->grid->by_coalition;
    uint32_t count = 0;
    for (uint32_t coalition = 0, end = ctx->counters->coalition_count; coalition < end;
         coalition++) {
        const sl_tile_slot *slot =
            by_coalition[coalition] ? &by_coalition[coalition][tile_index] : NULL;
        if (slot && (ctx->redrawn ? slot->tile != NULL : slot->dirty_blocks != 0)) {
            work->coalitions[count++] = (uint8_t)coalition;
            SL_PREFETCH(ctx->redrawn ? (void *)slot->tile : (void *)slot->tile->higher);
        }
    }
    work->coalition_count = count;
}

/* Prefetches the coverage and the counters that resolving `work->coalitions[index]` will use. */
SL_PREFETCHER prefetch_tile(const sl_counters *counters, const tile_work *work, uint32_t index)
{
    uint32_t coalition = work->coalitions[index];
    uint32_t group = coalition / SL_GROUP_MEMBERS;
    const sl_tile_slot *slot = &work->grid->by_coalition[coalition][work->tile_index];
    const sl_coverage *coverage = sl_tile_coverage(counters, work->grid, work->tile_index)[group];
    uint32_t blocks = counters->redraw_mode ? SL_ALL_BLOCKS : slot->dirty_blocks;
    bool coverage_is_cached = index > 0 && blocks == SL_ALL_BLOCKS &&
                              work->coalitions[index - 1] / SL_GROUP_MEMBERS == group;
    for (uint32_t rest = coverage && !coverage_is_cached ? blocks : 0; rest != 0;
         rest &= rest - 1) {
        SL_UNROLL(4)
        for (uint32_t i = 0; i < SL_BLOCK_PATCHES; i++) {
            SL_PREFETCH_FOR_WRITE(coverage->patches[sl_lowest_bit(rest) * SL_BLOCK_PATCHES + i]);
        }
    }
    const sl_tile *tile = slot->tile;
    if (counters->redraw_mode) {
        sl_redrawn_cells_prefetch(&tile->redrawn);
        return;
    }
    const sl_plane_group *second = slot->second ? slot->second : &tile->lowest;
    for (; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        SL_PREFETCH(tile->lowest.planes[block][0]);
        SL_PREFETCH(tile->lowest.planes[block][2]);
        SL_PREFETCH(second->planes[block][0]);
        SL_PREFETCH(second->planes[block][2]);
    }
}

/* Resolves the tiles of `work`, and fills in `changes`. `next` is only prefetched. */
static sightline_status resolve_coalitions(const sl_resolve_ctx *ctx, const tile_work *work,
                                           const tile_work *next, sl_coverage_changes *changes)
{
    const sl_counters *counters = ctx->counters;
    changes->sense = work->sense;
    changes->tile_index = work->tile_index;
    changes->coalition_count = 0;
    changes->patches = 0;
    if (ctx->list_cells) {
        memset(changes->cells, 0, sizeof changes->cells);
    }
    for (uint32_t i = 0; i < work->coalition_count; i++) {
        if (i + 1 < work->coalition_count) {
            prefetch_tile(counters, work, i + 1);
        } else if (next->coalition_count > 0) {
            prefetch_tile(counters, next, 0);
        }
        uint32_t coalition = work->coalitions[i];
        sl_coverage *coverage = NULL;
        SL_TRY(sl_counters_ensure_coverage(counters, work->grid, coalition, work->tile_index,
                                           &coverage));
        uint64_t patches =
            resolve_tile(ctx->kernels, counters->redraw_mode,
                         &work->grid->by_coalition[coalition][work->tile_index], coverage,
                         coalition, ctx->list_cells ? changes->cells : NULL);
        if (patches != 0) {
            changes->patches |= patches;
            changes->coalitions[changes->coalition_count] = (uint8_t)coalition;
            changes->coalition_patches[changes->coalition_count++] = patches;
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status resolve_job(void *context, sl_job job)
{
    const sl_resolve_ctx *ctx = context;
    const uint32_t *keys = ctx->counters->tiles_to_resolve;
    tile_work work[2]; /* The present and the next tile index use these in turn. */
    sl_coverage_changes changes;
    find_dirty_coalitions(ctx, keys[job.range.begin], &work[job.range.begin % 2]);
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        tile_work *next = &work[(i + 1) % 2];
        next->coalition_count = 0;
        if (i + 1 < job.range.end) {
            find_dirty_coalitions(ctx, keys[i + 1], next);
        }
        SL_TRY(resolve_coalitions(ctx, &work[i % 2], next, &changes));
        SL_TRY(ctx->on_tile(ctx->context, &changes));
    }
    return SIGHTLINE_OK;
}

/* Moves the `dirty_tiles` of every sense into `tiles_to_resolve`. The senses take turns, a word of
 * tiles at a time, so that the actors in those tiles are still in the cache for the next sense. */
static sightline_status list_dirty_tiles(sl_counters *counters, uint32_t *count)
{
    size_t most = 0;
    uint32_t senses = 0;
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        if (counters->senses[sense].by_coalition) {
            most += counters->senses[sense].tile_count;
            senses |= 1U << sense;
        }
    }
    SL_TRY(sl_grow(counters->memory, SL_MEMORY_FRAME, most, sizeof(uint32_t),
                   &counters->tiles_to_resolve));
    *count = 0;
    for (uint32_t word = 0; senses != 0; word++) {
        for (uint32_t rest = senses; rest != 0; rest &= rest - 1) {
            const sl_sense_grid *grid = &counters->senses[sl_lowest_bit(rest)];
            for (uint64_t *tiles = &grid->dirty_tiles[word]; *tiles != 0; *tiles &= *tiles - 1) {
                counters->tiles_to_resolve[(*count)++] =
                    (word * 64 + sl_lowest_bit(*tiles)) * SIGHTLINE_MAX_SENSES +
                    sl_lowest_bit(rest);
            }
            senses &= word + 1 < sl_words_for(grid->tile_count) ? UINT32_MAX : ~(rest & -rest);
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_coverage_resolve(sl_resolve_ctx *ctx, sl_dispatcher *dispatcher)
{
    SL_ASSERT(!ctx->redrawn || ctx->counters->redraw_mode);
    uint32_t count = 0;
    SL_TRY(list_dirty_tiles(ctx->counters, &count));
    return sl_parallel_for(dispatcher, "resolve tiles", count,
                           sl_grain_for(dispatcher, count, count, TILES_PER_JOB), resolve_job, ctx);
}

void sl_coverage_roll_back(sl_counters *counters, const sl_fog_kernels *kernels)
{
    SL_ASSERT(counters->redraw_mode);
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sl_sense_grid *grid = &counters->senses[sense];
        for (uint32_t index = 0; grid->by_coalition && index < grid->tile_count; index++) {
            for (uint32_t coalition = 0; coalition < counters->coalition_count; coalition++) {
                sl_coverage *coverage =
                    sl_tile_coverage(counters, grid, index)[coalition / SL_GROUP_MEMBERS];
                /* A tile that has no coverage was allocated by the failed step, and is empty. */
                if (coverage && sl_find_tile(grid, coalition, index)) {
                    resolve_tile(kernels, true, &grid->by_coalition[coalition][index], coverage,
                                 coalition, NULL);
                }
            }
            sl_bitset_remove(grid->dirty_tiles, index);
        }
    }
}
