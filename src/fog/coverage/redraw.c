/* Chooses between counting and redrawing, and redraws footprints through a canvas. */
#include "fog/coverage/redraw.h"

#include <string.h>

enum { TILE_BLOCK_ROWS = SL_TILE_SIDE / SL_BLOCK_ROWS };

/* Resolving one redrawn tile costs about this much, in the units of sl_redraw_cost. */
enum { TILE_REDRAW_COST = 320 };

/* Redraw mode must last about MIN_REDRAW_STEPS to amortize the recount of all footprints that ends
 * it. */
enum { MIN_REDRAW_STEPS = 3, MAX_BACKOFF_STEPS = 30 };

/* These thresholds are the redraw cost of the dirty footprints, in percent of the redraw cost of
 * all. */
enum { START_REDRAW_PERCENT = 45, STOP_REDRAW_PERCENT = 33 };

/* Redrawing a footprint costs about a third of counting its change. But a redraw takes all
 * footprints and resolves every tile, and leaving the mode counts all footprints once more. So the
 * mode never starts on a single busy step, such as a mass spawn. It has hysteresis, and it backs
 * off for longer each time that it ends too soon. */
sl_stamp_mode sl_choose_stamp_mode(sl_redraw_strategy *strategy, const sl_stamp_ctx *ctx)
{
    const sl_dirty_cost *cost = &ctx->dirty->cost;
    bool redrawing = ctx->counters->redraw_mode;
    uint64_t percent = redrawing ? STOP_REDRAW_PERCENT : START_REDRAW_PERCENT;
    uint64_t dirty_cost = sl_redraw_cost(cost->count, cost->reach);
    if (dirty_cost >= TILE_REDRAW_COST * sl_counters_max_tiles(ctx->counters) &&
        100 * dirty_cost >= percent * (ctx->store->redraw_cost + cost->redraw_cost_delta)) {
        strategy->busy_steps += strategy->busy_steps < UINT32_MAX;
        return redrawing || strategy->busy_steps > 1 + strategy->backoff_steps ? SL_REDRAW_ALL
                                                                               : SL_COUNT_CHANGES;
    }
    if (redrawing) {
        bool amortized = strategy->busy_steps > strategy->backoff_steps + MIN_REDRAW_STEPS;
        strategy->backoff_steps =
            amortized
                ? 0
                : sl_min_u32(2 * strategy->backoff_steps + MIN_REDRAW_STEPS, MAX_BACKOFF_STEPS);
    }
    strategy->busy_steps = 0;
    return redrawing ? SL_COUNT_ALL : SL_COUNT_CHANGES;
}

sightline_status sl_canvas_prepare(sl_canvas *canvas, sl_memory *memory, uint32_t max_side)
{
    uint32_t margin = sl_footprint_strips(max_side / 2) * SL_BLOCK_WIDTH;
    size_t strips = (SL_TILE_SIDE + 2 * margin) / SL_BLOCK_WIDTH + 1;
    size_t stride = SL_TILE_SIDE + 2 * margin + SL_BLOCK_ROWS;
    if (canvas->key != 0) { /* A failed step has left cells on the canvas. */
        memset(canvas->bitmap.words, 0, sl_allocation_size(canvas->bitmap.words));
        canvas->key = 0;
    }
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, strips * stride, sizeof(uint32_t),
                         &canvas->bitmap.words));
    canvas->margin = (int32_t)margin;
    canvas->bitmap.stride = stride;
    return SIGHTLINE_OK;
}

void sl_canvas_destroy(sl_canvas *canvas, sl_memory *memory)
{
    sl_release(memory, canvas->bitmap.words);
}

static uint32_t key_of(const sl_footprint *footprint)
{
    return (footprint->counters_id + 1U) << 16 | (uint32_t)(footprint->y >> SL_TILE_SHIFT) << 8 |
           (uint32_t)(footprint->x >> SL_TILE_SHIFT);
}

static uint32_t *block_at(const sl_strip_bitmap *bitmap, int32_t column, int32_t row)
{
    return bitmap->words + (size_t)(column - (bitmap->left >> SL_BLOCK_X_SHIFT)) * bitmap->stride +
           (row * SL_BLOCK_ROWS - bitmap->top);
}

static void move_block(uint32_t *restrict to, uint32_t *restrict from)
{
    for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
        to[row] |= from[row];
        from[row] = 0;
    }
}

static void flush_owned(const sl_strip_bitmap *bitmap, sightline_rect blocks, sl_tile *tile)
{
    for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
        uint32_t *from = block_at(bitmap, column, blocks.y0);
        uint32_t block = sl_block_in_tile(column, blocks.y0);
        for (int32_t row = blocks.y0; row <= blocks.y1; row++, block += 2, from += SL_BLOCK_ROWS) {
            move_block(tile->redrawn.by_owner[block], from);
        }
    }
}

/* These atomics are relaxed: other jobs only add bits, and the join of the parallel-for orders
 * them. In a crowd most bits are set already, so loading first avoids most atomic writes. */
static void flush_atomically(const sl_strip_bitmap *bitmap, sightline_rect blocks,
                             sl_tile_slot *slot, sl_tile *tile)
{
    uint32_t dirty_blocks = 0;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
            uint64_t pairs[SL_BLOCK_ROWS / 2];
            memcpy(pairs, block_at(bitmap, column, row), sizeof pairs);
            memset(block_at(bitmap, column, row), 0, sizeof pairs);
            uint64_t *words = tile->redrawn.by_others[sl_block_in_tile(column, row)];
            for (size_t i = 0; i < SL_BLOCK_ROWS / 2; i++) {
                if ((pairs[i] & ~ck_pr_load_64(&words[i])) != 0) {
                    ck_pr_or_64(&words[i], pairs[i]);
                    dirty_blocks |= 1U << sl_block_in_tile(column, row);
                }
            }
        }
    }
    if (dirty_blocks != 0) {
        ck_pr_or_32(&slot->dirty_blocks, dirty_blocks);
    }
}

static bool is_blank(const sl_strip_bitmap *bitmap, sightline_rect blocks)
{
    uint32_t any = 0;
    for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
        const uint32_t *rows = block_at(bitmap, column, blocks.y0);
        for (int32_t row = 0; row < (blocks.y1 - blocks.y0 + 1) * SL_BLOCK_ROWS; row++) {
            any |= rows[row];
        }
    }
    return any == 0;
}

/* Flushes a rectangle of blocks that lies within one tile. */
static sightline_status flush_tile(const sl_strip_bitmap *bitmap, const sl_stamp_ctx *ctx,
                                   sl_owned_bins owned, uint32_t counters_id, sightline_rect blocks)
{
    const sl_sense_grid *grid = &ctx->counters->senses[sl_sense_of_id(counters_id)];
    uint32_t coalition = sl_coalition_of_id(counters_id);
    uint32_t column = (uint32_t)blocks.x0 / 2;
    uint32_t row = (uint32_t)blocks.y0 / TILE_BLOCK_ROWS;
    uint32_t tile_index = row * grid->columns + column;
    sl_tile_slot *slots = sl_lazy_load(&grid->by_coalition[coalition]);
    sl_tile_slot *slot = slots ? &slots[tile_index] : NULL;
    sl_tile *tile = slot ? sl_lazy_load(&slot->tile) : NULL;
    if (tile == NULL) {
        if (is_blank(bitmap, blocks)) {
            return SIGHTLINE_OK;
        }
        SL_TRY(sl_counters_ensure_tile(ctx->counters, grid, coalition, tile_index, &slot, &tile));
    }
    if (sl_owns_tile(owned, ctx, coalition, column, row)) {
        flush_owned(bitmap, blocks, tile);
    } else {
        flush_atomically(bitmap, blocks, slot, tile);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_canvas_flush(sl_canvas *canvas, const sl_stamp_ctx *ctx, sl_owned_bins owned)
{
    if (canvas->key == 0) {
        return SIGHTLINE_OK;
    }
    uint32_t counters_id = (canvas->key >> 16) - 1;
    const sl_sense_grid *grid = &ctx->counters->senses[sl_sense_of_id(counters_id)];
    sightline_rect all = {
        sl_max_i32(canvas->bounds.x0, 0) >> SL_BLOCK_X_SHIFT,
        sl_max_i32(canvas->bounds.y0, 0) >> SL_BLOCK_Y_SHIFT,
        sl_min_i32(canvas->bounds.x1, (int32_t)grid->columns * SL_TILE_SIDE - 1) >>
            SL_BLOCK_X_SHIFT,
        sl_min_i32(canvas->bounds.y1, (int32_t)grid->rows * SL_TILE_SIDE - 1) >> SL_BLOCK_Y_SHIFT};
    sightline_rect part;
    for (part.y0 = all.y0; part.y0 <= all.y1; part.y0 = part.y1 + 1) {
        part.y1 = sl_min_i32(part.y0 | (TILE_BLOCK_ROWS - 1), all.y1);
        for (part.x0 = all.x0; part.x0 <= all.x1; part.x0 = part.x1 + 1) {
            part.x1 = sl_min_i32(part.x0 | 1, all.x1);
            SL_TRY(flush_tile(&canvas->bitmap, ctx, owned, counters_id, part));
        }
    }
    canvas->key = 0;
    return SIGHTLINE_OK;
}

/* Tiles come in row-major order, so the tile to the right and the one below that are the next to
 * miss the cache. */
SL_PREFETCHER prefetch_next_tiles(const sl_stamp_ctx *ctx, sl_owned_bins owned,
                                  const sl_footprint *footprint)
{
    const sl_sense_grid *grid = &ctx->counters->senses[sl_sense_of_id(footprint->counters_id)];
    uint32_t coalition = sl_coalition_of_id(footprint->counters_id);
    uint32_t column = (uint32_t)(footprint->x >> SL_TILE_SHIFT) + 1;
    uint32_t first = (uint32_t)(footprint->y >> SL_TILE_SHIFT);
    sl_tile_slot *slots =
        column < grid->columns ? sl_lazy_load(&grid->by_coalition[coalition]) : NULL;
    for (uint32_t row = first; slots && row < sl_min_u32(first + 2, grid->rows); row++) {
        const sl_tile *tile = sl_lazy_load(&slots[row * grid->columns + column].tile);
        if (tile && sl_owns_tile(owned, ctx, coalition, column, row)) {
            sl_redrawn_cells_prefetch(&tile->redrawn);
        }
    }
}

static void move_canvas_to(sl_canvas *canvas, const sl_footprint *footprint)
{
    SL_ASSERT(canvas->key == 0);
    canvas->key = key_of(footprint);
    canvas->bitmap.left = (footprint->x & -SL_TILE_SIDE) - canvas->margin;
    canvas->bitmap.top = (footprint->y & -SL_TILE_SIDE) - canvas->margin;
    canvas->bounds = (sightline_rect){footprint->x, footprint->y, footprint->x, footprint->y};
}

/* Draws the first footprint and those after it that have the canvas's key, and returns how many. */
static size_t draw_run(sl_canvas *canvas, const sl_stamp_ctx *ctx, const sl_footprint *footprints,
                       size_t count)
{
    sightline_rect bounds = canvas->bounds;
    size_t run = 0;
    do {
        const sl_footprint *footprint = &footprints[run++];
        int32_t radius = footprint->side / 2;
        SL_ASSERT(radius <= canvas->margin);
        bounds = (sightline_rect){sl_min_i32(bounds.x0, footprint->x - radius),
                                  sl_min_i32(bounds.y0, footprint->y - radius),
                                  sl_max_i32(bounds.x1, footprint->x + radius),
                                  sl_max_i32(bounds.y1, footprint->y + radius)};
    } while (run < count && footprints[run].side != 0 && key_of(&footprints[run]) == canvas->key);
    canvas->bounds = bounds;
    ctx->kernels->draw(&canvas->bitmap, footprints, run);
    return run;
}

sightline_status sl_canvas_draw(sl_canvas *canvas, const sl_stamp_ctx *ctx, sl_owned_bins owned,
                                const sl_footprint *footprints, size_t count)
{
    SL_ASSERT(ctx->counters->redraw_mode);
    for (size_t at = 0; at < count;) {
        if (!sl_footprint_is_counted(&footprints[at])) {
            at++;
            continue;
        }
        if (key_of(&footprints[at]) != canvas->key) {
            SL_TRY(sl_canvas_flush(canvas, ctx, owned));
            move_canvas_to(canvas, &footprints[at]);
            prefetch_next_tiles(ctx, owned, &footprints[at]);
        }
        at += draw_run(canvas, ctx, &footprints[at], count - at);
    }
    return SIGHTLINE_OK;
}
