/* sl_diff_plain, four rows at a time. A shift by 32 either way gives 0 here. */
#include "footprints/changes.h"

#include <arm_neon.h>

enum { LANES = 4 };

/* Four rows of a strip from `row` on, with 0 for whatever the window does not have. */
static uint32x4_t load_rows(const sl_footprint *footprint, int32_t strip, int32_t row)
{
    int32_t side = footprint->side;
    if ((uint32_t)strip >= sl_footprint_strips(footprint->side)) {
        return vdupq_n_u32(0);
    }
    const uint32_t *words = &footprint->words[strip * side];
    if (row >= 0 && row + LANES <= side) {
        return vld1q_u32(&words[row]);
    }
    uint32_t rows[LANES] = {0};
    for (int32_t i = sl_max_i32(0, -row); i < sl_min_i32(LANES, side - row); i++) {
        rows[i] = words[row + i];
    }
    return vld1q_u32(rows);
}

static uint32x4_t words_at(const sl_footprint *footprint, int32_t x, int32_t y)
{
    int32_t column = x - sl_footprint_left(footprint);
    int32_t row = y - sl_footprint_top(footprint);
    int32_t strip = column >> SL_BLOCK_X_SHIFT;
    int32_t shift = column & (SL_BLOCK_WIDTH - 1);
    return vorrq_u32(
        vshlq_u32(load_rows(footprint, strip, row), vdupq_n_s32(-shift)),
        vshlq_u32(load_rows(footprint, strip + 1, row), vdupq_n_s32(SL_BLOCK_WIDTH - shift)));
}

/* Fills in four rows of a change, and returns their cells. */
static uint32x4_t diff_rows(const sl_footprint *before, const sl_footprint *after,
                            sl_block_delta *change, int32_t first)
{
    int32_t x = change->column * SL_BLOCK_WIDTH;
    int32_t y = change->row * SL_BLOCK_ROWS + first;
    uint32x4_t down = words_at(before, x, y);
    uint32x4_t cells = veorq_u32(down, words_at(after, x, y));
    vst1q_u32(&change->down[first], down);
    vst1q_u32(&change->cells[first], cells);
    return cells;
}

size_t sl_diff_neon(const sl_footprint *before, const sl_footprint *after, sl_block_delta *changes)
{
    sightline_rect blocks = sl_blocks_around(before, after);
    sl_block_delta *change = changes;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
            change->column = (uint16_t)column;
            change->row = (uint16_t)row;
            change->team_sense = after->team_sense;
            uint32x4_t upper = diff_rows(before, after, change, 0);
            change += vmaxvq_u32(vorrq_u32(upper, diff_rows(before, after, change, LANES))) != 0;
        }
    }
    return (size_t)(change - changes);
}
