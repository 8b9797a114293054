/* A changed footprint reaches the counters in one of two ways. The general way diffs the old and
 * the new footprint into block deltas, and counts those. The fast path, for a short move within
 * tiles that the worker owns, does both in one kernel. */
#include "fog/coverage/count.h"

#include "base/atomic_bitset.h"

/* Two footprints that are at most this many cells apart have nearly all their blocks in common, and
 * are diffed against each other. Otherwise the old one is subtracted, and the new one is added. */
enum { MAX_DIFF_DISTANCE = 8 };

/* A batch with fewer deltas than the threshold has room for those of one more changed footprint. */
enum { FLUSH_THRESHOLD = 64, MAX_DELTAS_PER_CALL = 2 * FLUSH_THRESHOLD };

enum { MAX_SHORT_MOVE_SIDE = SL_SHORT_MOVE_STRIPS * SL_BLOCK_WIDTH };

sightline_status sl_count_batch_prepare(sl_count_batch *batch, sl_memory *memory, uint32_t max_side)
{
    batch->delta_count = 0;
    batch->move_count = 0;
    return sl_grow_exact(memory, SL_MEMORY_FRAME,
                         FLUSH_THRESHOLD + 2 * sl_max_block_deltas(max_side + MAX_DIFF_DISTANCE),
                         sizeof(sl_block_delta), &batch->deltas);
}

void sl_count_batch_destroy(sl_count_batch *batch, sl_memory *memory)
{
    sl_release(memory, batch->deltas);
}

/* Marks blocks of a tile that the worker owns as dirty. A block that was not dirty yet is probably
 * not in the cache, so its counters are prefetched. */
SL_INLINE void mark_owned_dirty(const sl_sense_grid *grid, sl_tile_slot *slot, uint32_t tile_index,
                                uint32_t blocks)
{
    uint32_t added = blocks & ~slot->dirty_blocks;
    if (added == 0) {
        return;
    }
    if (slot->dirty_blocks == 0) {
        sl_atomic_bitset_add(grid->dirty_tiles, tile_index);
    }
    slot->dirty_blocks |= blocks;
    const sl_tile *tile = sl_lazy_load(&slot->tile);
    const sl_plane_group *second = slot->second ? slot->second : &tile->lowest;
    SL_PREFETCH(tile->higher);
    for (; added != 0; added &= added - 1) {
        uint32_t block = sl_lowest_bit(added);
        SL_PREFETCH_FOR_WRITE(tile->lowest.planes[block][0]);
        SL_PREFETCH_FOR_WRITE(tile->lowest.planes[block][2]);
        SL_PREFETCH_FOR_WRITE(second->planes[block][0]);
        SL_PREFETCH_FOR_WRITE(second->planes[block][2]);
    }
}

/* Counts the deltas for the tiles that the worker owns, and defers the others. If `deferred` is
 * NULL, it owns every tile. */
static sightline_status count_or_defer(sl_deferred_deltas *deferred, const sl_stamp_ctx *ctx,
                                       sl_owned_bins owned, sl_block_delta *deltas, size_t count)
{
    const sl_counters *counters = ctx->counters;
    SL_ASSERT(count <= MAX_DELTAS_PER_CALL);
    const sl_block_delta *to_count[MAX_DELTAS_PER_CALL];
    size_t owned_count = 0;
    for (sl_block_delta *delta = deltas; delta < deltas + count; delta++) {
        const sl_sense_grid *grid = &counters->senses[sl_sense_of_id(delta->counters_id)];
        uint32_t coalition = sl_coalition_of_id(delta->counters_id);
        uint32_t tile_index = sl_delta_tile_index(grid, delta);
        sl_tile_slot *slot = NULL;
        SL_TRY(sl_counters_ensure_tile(counters, grid, coalition, tile_index, &slot, &delta->tile));
        if (deferred &&
            !sl_owns_tile(owned, ctx, coalition, delta->column >> 1U, delta->row >> 3U)) {
            sl_deferred_push(deferred, delta);
            continue;
        }
        mark_owned_dirty(grid, slot, tile_index, 1U << sl_delta_block(delta));
        to_count[owned_count++] = delta;
    }
    return ctx->kernels->count(to_count, owned_count, counters->memory);
}

sightline_status sl_count_batch_flush(sl_count_batch *batch, const sl_stamp_ctx *ctx,
                                      sl_owned_bins owned)
{
    size_t count = batch->delta_count;
    batch->delta_count = 0;
    if (batch->deferred) {
        SL_TRY(sl_deferred_reserve(batch->deferred, ctx->counters->memory, count));
    }
    for (size_t at = 0; at < count; at += MAX_DELTAS_PER_CALL) {
        SL_TRY(count_or_defer(batch->deferred, ctx, owned, &batch->deltas[at],
                              count - at < MAX_DELTAS_PER_CALL ? count - at : MAX_DELTAS_PER_CALL));
    }
    return SIGHTLINE_OK;
}

static void add_diff(sl_count_batch *batch, const sl_stamp_ctx *ctx, const sl_footprint *before,
                     const sl_footprint *after)
{
    sl_block_delta *end = &batch->deltas[batch->delta_count];
    batch->delta_count += ctx->kernels->diff(before, after, end);
    SL_ASSERT(batch->delta_count < sl_allocation_size(batch->deltas) / sizeof *end);
}

static sl_footprint empty_copy(const sl_footprint *footprint)
{
    sl_footprint empty = *footprint;
    empty.side = 0;
    return empty;
}

/* Counts a change between any two footprints. `before` may be NULL. */
static sightline_status count_by_diff(sl_count_batch *batch, const sl_stamp_ctx *ctx,
                                      sl_owned_bins owned, const sl_footprint *before,
                                      const sl_footprint *after)
{
    SL_ASSERT(batch->delta_count < FLUSH_THRESHOLD);
    bool was_counted = before && sl_footprint_is_counted(before);
    if (was_counted && before->counters_id == after->counters_id && after->side != 0 &&
        (uint32_t)(before->x - after->x + MAX_DIFF_DISTANCE) <= 2 * MAX_DIFF_DISTANCE &&
        (uint32_t)(before->y - after->y + MAX_DIFF_DISTANCE) <= 2 * MAX_DIFF_DISTANCE) {
        add_diff(batch, ctx, before, after);
    } else {
        if (was_counted) {
            sl_footprint empty = empty_copy(before);
            add_diff(batch, ctx, before, &empty);
        }
        if (sl_footprint_is_counted(after)) {
            sl_footprint empty = empty_copy(after);
            add_diff(batch, ctx, &empty, after);
        }
    }
    return batch->delta_count >= FLUSH_THRESHOLD ? sl_count_batch_flush(batch, ctx, owned)
                                                 : SIGHTLINE_OK;
}

/* Marks the blocks of a short move as dirty. `tile_indices` gives the tiles at their corners. */
static inline void mark_short_move_dirty(const sl_sense_grid *grid, sl_tile_slot *slots,
                                         const uint32_t tile_indices[4], sightline_rect blocks)
{
    /* `row_mask` has two bits for each row of blocks, as `dirty_blocks` has, and `column_mask` has
     * one bit for each column. The upper half of each mask is for the second tile. */
    uint32_t row_mask = UINT32_MAX >> (30 - 2 * (blocks.y1 - blocks.y0)) << 2 * (blocks.y0 & 7);
    uint32_t column_mask = ((2U << (blocks.x1 - blocks.x0)) - 1) << (blocks.x0 & 1);
    SL_UNROLL(4)
    for (uint32_t corner = 0; corner < 4; corner++) {
        mark_owned_dirty(grid, &slots[tile_indices[corner]], tile_indices[corner],
                         row_mask >> 16 * (corner / 2) &
                             (column_mask >> 2 * (corner % 2) & 3) * 0x5555);
    }
}

/* Returns whether the change from `move->before` to `move->after` can take the fast path: it has
 * the shape that sl_short_move describes, and its tiles exist and belong to this worker. If so,
 * this completes `move` and marks its blocks as dirty. `owned` is NULL if the worker owns every
 * tile. */
static inline bool plan_short_move(const sl_stamp_ctx *ctx, const sl_owned_bins *owned,
                                   sl_short_move *move)
{
    const sl_footprint *before = move->before;
    const sl_footprint *after = move->after;
    uint32_t coalition = sl_coalition_of_id(after->counters_id);
    if (before->side != after->side || before->counters_id != after->counters_id ||
        after->side - 1U >= MAX_SHORT_MOVE_SIDE || coalition == SL_NO_COALITION) {
        return false;
    }
    const sl_sense_grid *grid = &ctx->counters->senses[sl_sense_of_id(after->counters_id)];
    int32_t radius = after->side / 2;
    int32_t last_left = sl_max_i32(before->x, after->x) - radius;
    int32_t bottom = sl_max_i32(before->y, after->y) + radius;
    sightline_rect blocks = {
        (sl_min_i32(before->x, after->x) - radius) >> SL_BLOCK_X_SHIFT,
        sl_max_i32(sl_min_i32(before->y, after->y) - radius, 0) >> SL_BLOCK_Y_SHIFT,
        sl_min_i32((last_left + 2 * radius) >> SL_BLOCK_X_SHIFT, (int32_t)grid->columns * 2 - 1),
        sl_min_i32(bottom >> SL_BLOCK_Y_SHIFT, (int32_t)grid->rows * 8 - 1)};
    uint32_t left = (uint32_t)blocks.x0 / 2;
    uint32_t right = (uint32_t)blocks.x1 / 2;
    uint32_t upper = (uint32_t)blocks.y0 / 8;
    uint32_t lower = (uint32_t)blocks.y1 / 8;
    sl_tile_slot *slots = sl_lazy_load(&grid->by_coalition[coalition]);
    /* Bins are in the order of tiles, so the owner of two opposite corners owns all four. */
    if (last_left > (blocks.x0 + 1) * SL_BLOCK_WIDTH ||
        (blocks.x1 - blocks.x0 + 1) * SL_BLOCK_WIDTH < after->side ||
        ((right - left) | (lower - upper)) > 1 || slots == NULL ||
        (owned && !(sl_owns_tile(*owned, ctx, coalition, left, upper) &&
                    sl_owns_tile(*owned, ctx, coalition, right, lower)))) {
        return false;
    }
    const uint32_t tile_indices[4] = {upper * grid->columns + left, upper * grid->columns + right,
                                      lower * grid->columns + left, lower * grid->columns + right};
    uint32_t dirty_blocks = SL_ALL_BLOCKS;
    SL_UNROLL(4)
    for (size_t corner = 0; corner < 4; corner++) {
        move->tiles[corner / 2][corner % 2] = sl_lazy_load(&slots[tile_indices[corner]].tile);
        dirty_blocks &= slots[tile_indices[corner]].dirty_blocks;
        if (move->tiles[corner / 2][corner % 2] == NULL) {
            return false;
        }
    }
    move->blocks = blocks;
    if (dirty_blocks != SL_ALL_BLOCKS) {
        mark_short_move_dirty(grid, slots, tile_indices, blocks);
    }
    return true;
}

sightline_status sl_count_footprint(sl_count_batch *batch, const sl_stamp_ctx *ctx,
                                    sl_owned_bins owned, const sl_footprint *before,
                                    const sl_footprint *after)
{
    SL_ASSERT(batch->move_count < SL_FOOTPRINT_BATCH && !ctx->counters->redraw_mode);
    sl_short_move *move = &batch->moves[batch->move_count];
    move->before = before;
    move->after = after;
    if (before == NULL) {
        static const uint32_t no_cells[SL_SHORT_MOVE_STRIPS * MAX_SHORT_MOVE_SIDE];
        sl_footprint *blank = &batch->blanks[batch->move_count];
        *blank = *after;
        blank->words = (uint32_t *)no_cells;
        move->before = blank;
    }
    if (!ctx->kernels->count_short_move ||
        !plan_short_move(ctx, batch->deferred ? &owned : NULL, move)) {
        return count_by_diff(batch, ctx, owned, before, after);
    }
    batch->move_count++;
    return SIGHTLINE_OK;
}

sightline_status sl_count_short_moves(sl_count_batch *batch, const sl_stamp_ctx *ctx)
{
    size_t count = batch->move_count;
    batch->move_count = 0;
    for (size_t i = 0; i < count; i++) {
        SL_TRY(ctx->kernels->count_short_move(&batch->moves[i], ctx->counters->memory));
    }
    return SIGHTLINE_OK;
}
