#include "fog/coverage/redraw.h"

#include <string.h>

enum { TILE_SIDE = 1 << SL_TILE_SHIFT, TILE_BLOCK_ROWS = TILE_SIDE / SL_BLOCK_ROWS };

sightline_status sl_canvas_prepare(sl_canvas *canvas, sl_memory *memory, uint32_t side)
{
    uint32_t margin = sl_footprint_strips(side / 2) * SL_BLOCK_WIDTH;
    size_t strips = (TILE_SIDE + 2 * margin) / SL_BLOCK_WIDTH + 1;
    size_t stride = TILE_SIDE + 2 * margin + SL_BLOCK_ROWS;
    if (canvas->key != 0) { /* a step failed */
        memset(canvas->bits.words, 0, sl_allocation_size(canvas->bits.words));
        canvas->key = 0;
    }
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, strips * stride, sizeof(uint32_t),
                         &canvas->bits.words));
    canvas->margin = (int32_t)margin;
    canvas->bits.stride = stride;
    return SIGHTLINE_OK;
}

void sl_canvas_destroy(sl_canvas *canvas, sl_memory *memory)
{
    sl_release(memory, canvas->bits.words);
}

static uint32_t key_of(const sl_footprint *footprint)
{
    return (footprint->team_sense + 1U) << 16 | (uint32_t)(footprint->y >> SL_TILE_SHIFT) << 8 |
           (uint32_t)(footprint->x >> SL_TILE_SHIFT);
}

static uint32_t *block_at(const sl_canvas_bits *bits, int32_t column, int32_t row)
{
    return bits->words + (size_t)(column - (bits->left >> SL_BLOCK_X_SHIFT)) * bits->stride +
           (row * SL_BLOCK_ROWS - bits->top);
}

static void move_block(uint32_t *restrict to, uint32_t *restrict from)
{
    for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
        to[row] |= from[row];
        from[row] = 0;
    }
}

static void pour_own(const sl_canvas_bits *bits, sightline_rect blocks, sl_tile *tile)
{
    for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
        uint32_t *from = block_at(bits, column, blocks.y0);
        uint32_t block = sl_block_in_tile(column, blocks.y0);
        for (int32_t row = blocks.y0; row <= blocks.y1; row++, block += 2, from += SL_BLOCK_ROWS) {
            move_block(tile->drawing.own[block], from);
        }
    }
}

/* Relaxed: other jobs only add bits, and the end of the round orders them. In a crowd most bits are
 * there already, and the loads spare the locked writes. */
static void pour_shared(const sl_canvas_bits *bits, sightline_rect blocks, sl_tile_slot *lot,
                        sl_tile *tile)
{
    uint32_t touched = 0;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
            uint64_t pairs[SL_BLOCK_ROWS / 2];
            memcpy(pairs, block_at(bits, column, row), sizeof pairs);
            memset(block_at(bits, column, row), 0, sizeof pairs);
            uint64_t *shared = tile->drawing.shared[sl_block_in_tile(column, row)];
            for (size_t i = 0; i < SL_BLOCK_ROWS / 2; i++) {
                if ((pairs[i] & ~ck_pr_load_64(&shared[i])) != 0) {
                    ck_pr_or_64(&shared[i], pairs[i]);
                    touched |= 1U << sl_block_in_tile(column, row);
                }
            }
        }
    }
    if (touched != 0) {
        ck_pr_or_32(&lot->touched, touched);
    }
}

static bool is_blank(const sl_canvas_bits *bits, sightline_rect blocks)
{
    uint32_t any = 0;
    for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
        const uint32_t *rows = block_at(bits, column, blocks.y0);
        for (int32_t row = 0; row < (blocks.y1 - blocks.y0 + 1) * SL_BLOCK_ROWS; row++) {
            any |= rows[row];
        }
    }
    return any == 0;
}

/* `blocks` lie in one tile. */
static sightline_status pour_tile(const sl_canvas_bits *bits, const sl_site *site, sl_claim claim,
                                  uint32_t layer, sightline_rect blocks)
{
    const sl_sense_grid *field = &site->counters->senses[sl_unpack_sense(layer)];
    uint32_t team = sl_unpack_team(layer);
    uint32_t column = (uint32_t)blocks.x0 / 2;
    uint32_t row = (uint32_t)blocks.y0 / TILE_BLOCK_ROWS;
    uint32_t tile_index = row * field->columns + column;
    sl_tile_slot *lots = sl_lazy_load(&field->by_team[team]);
    sl_tile_slot *lot = lots ? &lots[tile_index] : NULL;
    sl_tile *tile = lot ? sl_lazy_load(&lot->tile) : NULL;
    if (tile == NULL) {
        if (is_blank(bits, blocks)) {
            return SIGHTLINE_OK;
        }
        SL_TRY(sl_counters_need_tile(site->counters, field, team, tile_index, &lot, &tile));
    }
    if (sl_claim_has(claim, site, team, column, row)) {
        pour_own(bits, blocks, tile);
    } else {
        pour_shared(bits, blocks, lot, tile);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_canvas_pour(sl_canvas *canvas, const sl_site *site, sl_claim claim)
{
    if (canvas->key == 0) {
        return SIGHTLINE_OK;
    }
    uint32_t layer = (canvas->key >> 16) - 1;
    const sl_sense_grid *field = &site->counters->senses[sl_unpack_sense(layer)];
    sightline_rect all = {
        sl_max_i32(canvas->drawn.x0, 0) >> SL_BLOCK_X_SHIFT,
        sl_max_i32(canvas->drawn.y0, 0) >> SL_BLOCK_Y_SHIFT,
        sl_min_i32(canvas->drawn.x1, (int32_t)field->columns * TILE_SIDE - 1) >> SL_BLOCK_X_SHIFT,
        sl_min_i32(canvas->drawn.y1, (int32_t)field->rows * TILE_SIDE - 1) >> SL_BLOCK_Y_SHIFT};
    sightline_rect part;
    for (part.y0 = all.y0; part.y0 <= all.y1; part.y0 = part.y1 + 1) {
        part.y1 = sl_min_i32(part.y0 | (TILE_BLOCK_ROWS - 1), all.y1);
        for (part.x0 = all.x0; part.x0 <= all.x1; part.x0 = part.x1 + 1) {
            part.x1 = sl_min_i32(part.x0 | 1, all.x1);
            SL_TRY(pour_tile(&canvas->bits, site, claim, layer, part));
        }
    }
    canvas->key = 0;
    return SIGHTLINE_OK;
}

/* Tiles come in reading order, so the one to the right and the one below that are new to the cache.
 */
SL_PREFETCHER prefetch_next_tiles(const sl_site *site, sl_claim claim,
                                  const sl_footprint *footprint)
{
    const sl_sense_grid *field = &site->counters->senses[sl_unpack_sense(footprint->team_sense)];
    uint32_t team = sl_unpack_team(footprint->team_sense);
    uint32_t column = (uint32_t)(footprint->x >> SL_TILE_SHIFT) + 1;
    uint32_t first = (uint32_t)(footprint->y >> SL_TILE_SHIFT);
    sl_tile_slot *lots = column < field->columns ? sl_lazy_load(&field->by_team[team]) : NULL;
    for (uint32_t row = first; lots && row < sl_min_u32(first + 2, field->rows); row++) {
        const sl_tile *tile = sl_lazy_load(&lots[row * field->columns + column].tile);
        if (tile && sl_claim_has(claim, site, team, column, row)) {
            sl_drawing_prefetch(&tile->drawing);
        }
    }
}

static void lay_over(sl_canvas *canvas, const sl_footprint *footprint)
{
    canvas->key = key_of(footprint);
    canvas->bits.left = (footprint->x & -TILE_SIDE) - canvas->margin;
    canvas->bits.top = (footprint->y & -TILE_SIDE) - canvas->margin;
    canvas->drawn = (sightline_rect){footprint->x, footprint->y, footprint->x, footprint->y};
}

/* Draws the first footprint and those after it that have the canvas's key, and returns how many. */
static size_t draw_run(sl_canvas *canvas, const sl_site *site, const sl_footprint *footprints,
                       size_t count)
{
    sightline_rect drawn = canvas->drawn;
    size_t run = 0;
    do {
        const sl_footprint *footprint = &footprints[run++];
        int32_t radius = footprint->side / 2;
        drawn = (sightline_rect){sl_min_i32(drawn.x0, footprint->x - radius),
                                 sl_min_i32(drawn.y0, footprint->y - radius),
                                 sl_max_i32(drawn.x1, footprint->x + radius),
                                 sl_max_i32(drawn.y1, footprint->y + radius)};
    } while (run < count && footprints[run].side != 0 && key_of(&footprints[run]) == canvas->key);
    canvas->drawn = drawn;
    site->kernels->draw(&canvas->bits, footprints, run);
    return run;
}

sightline_status sl_canvas_draw(sl_canvas *canvas, const sl_site *site, sl_claim claim,
                                const sl_footprint *footprints, size_t count)
{
    for (size_t at = 0; at < count;) {
        if (!sl_footprint_is_counted(&footprints[at])) {
            at++;
            continue;
        }
        if (key_of(&footprints[at]) != canvas->key) {
            SL_TRY(sl_canvas_pour(canvas, site, claim));
            lay_over(canvas, &footprints[at]);
            prefetch_next_tiles(site, claim, &footprints[at]);
        }
        at += draw_run(canvas, site, &footprints[at], count - at);
    }
    return SIGHTLINE_OK;
}
