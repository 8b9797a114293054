/* Shadows at any radius, without tables. Each gap between shadows is followed outward, a tile at a
 * time, until it closes. A tile is one vector: SL_LANES rows of one strip.
 *
 * Slopes are x / y, as floats. Each is the quotient of two whole numbers below 2200, so equal ones
 * round alike and different ones stay apart, in any rounding mode. */
#ifndef SL_FOV_KERNELS_SHADOW_SWEEP_H
#define SL_FOV_KERNELS_SHADOW_SWEEP_H

#include "platform/simd.h"
#include "fov/quadrant.h"

#include <float.h>

/* The slope of the viewer's own row. That row counts as lying a little way off, so that this slope
 * meets it past the greatest radius. */
static const float SL_FLATTEST = 0x1p18F;
static const float SL_FIRST_ROW = 0x1p-7F;

/* A slope times a row is off by under 3 FLT_EPSILON of itself. Within the greatest radius it is a
 * whole number, or over 7 FLT_EPSILON of itself from one. This push decides the first case. */
static const float SL_PUSH = 4 * FLT_EPSILON;

typedef struct sl_tile {
    int32_t top, left;
    sl_ints y;
    sl_floats over, under; /* the rows, pushed each way */
    sl_words opaque;
    size_t word; /* its first in the quadrant */
} sl_tile;

SL_INLINE sl_tile sl_tile_at(const sl_quadrant *quadrant, int32_t top, int32_t left)
{
    sl_tile tile = {.top = top, .left = left, .y = sl_lanes_counting(top)};
    sl_floats rows =
        sl_lanes_max_floats(SL_CONVERT_VECTOR(tile.y, sl_floats), (sl_floats){0} + SL_FIRST_ROW);
    tile.over = rows * (1 + SL_PUSH);
    tile.under = rows * (1 - SL_PUSH);
    tile.word = sl_strip_start(quadrant, left) + (size_t)top;
    tile.opaque = sl_lanes_load(quadrant->opaque + tile.word);
    return tile;
}

/* The cells past one place in each row. */
SL_INLINE sl_words sl_cells_past(const sl_tile *tile, sl_floats x)
{
    return sl_lanes_bits_from(SL_CONVERT_VECTOR(x, sl_ints) + (1 - tile->left));
}

/* The slopes that the blockers of a tile stop, with neither end counted. A row has at most 16 runs,
 * and one more entry stands for what lies below the gap. */
typedef struct sl_wedges {
    float low[17 * SL_LANES], high[17 * SL_LANES];
    int32_t count;
} sl_wedges;

SL_INLINE void sl_add_wedge(sl_wedges *wedges, float low, float high)
{
    wedges->low[wedges->count] = low;
    wedges->high[wedges->count++] = high;
}

/* Twice the column of the one cell in each row. */
SL_INLINE sl_ints sl_twice_column(const sl_tile *tile, sl_words cell)
{
    sl_words power = (sl_words)SL_CONVERT_VECTOR((sl_ints)cell, sl_floats);
    return (sl_ints)(power >> 22 & 0x1FE) + 2 * (tile->left - 127);
}

SL_INLINE sl_floats sl_slopes(sl_ints twice_x, sl_ints twice_y)
{
    return SL_CONVERT_VECTOR(twice_x, sl_floats) / SL_CONVERT_VECTOR(twice_y, sl_floats);
}

/* Adds the wedges of at most one run in each row, and returns the other cells that they hide. Equal
 * runs in successive rows make one wedge. `closing` has the cells whose far upper corner is closed:
 * such a wedge goes on to the middle of the blocker that closes it. */
SL_INLINE sl_words sl_cast_runs(const sl_tile *tile, sl_words runs, sl_words closing,
                                sl_wedges *wedges)
{
    sl_words last = runs & ~(runs >> 1);
    sl_ints near = sl_twice_column(tile, runs & -runs) - 1;
    sl_ints far = sl_twice_column(tile, last) + 1 - ((last & closing) != 0);
    sl_floats flattest = (sl_floats){0} + SL_FLATTEST;
    sl_floats low = sl_lanes_choose(near < 0, -flattest, sl_slopes(near, 2 * tile->y + 1));
    sl_floats high = sl_lanes_choose(tile->y == 0, 2 * flattest, sl_slopes(far, 2 * tile->y - 1));
    sl_words onward = runs | -runs;
    uint32_t repeats = sl_lanes_true(runs == sl_lanes_shift_in((sl_words){0}, runs));
    sl_words hidden = {0};
    for (uint32_t tops = sl_lanes_true(runs != 0) & ~repeats; tops != 0; tops &= tops - 1) {
        uint32_t top = sl_lowest_bit(tops);
        uint32_t bottom = top + sl_lowest_bit(~repeats >> 1 >> top);
        sl_add_wedge(wedges, low[bottom], high[top]);
        sl_ints lanes = sl_lanes_counting(0);
        sl_words behind = (sl_words)(lanes >= (int32_t)top) & onward[top] &
                          ~((sl_words)(lanes <= (int32_t)bottom) & runs);
        hidden |= behind & sl_cells_past(tile, low[bottom] * tile->over) &
                  ~sl_cells_past(tile, high[top] * tile->under);
    }
    return hidden;
}

/* Adds the wedges of the blockers that a gap `touched`, and returns the cells that they hide. */
SL_INLINE sl_words sl_cast_tile(const sl_quadrant *quadrant, const sl_tile *tile, sl_words touched,
                                sl_wedges *wedges)
{
    const uint32_t *words = quadrant->opaque + tile->word;
    sl_words inner = (sl_words)(tile->y > 0);
    sl_words above = sl_lanes_load(words - 1) & inner;
    sl_words closing = above >> 1 | sl_lanes_load(words + quadrant->stride - 1) << 31;
    sl_words beside = tile->opaque << 1;
    sl_words before = above << 1;
    if (tile->left > 0) {
        beside |= sl_lanes_load(words - quadrant->stride) >> 31;
        before |= sl_lanes_load(words - quadrant->stride - 1) >> 31 & inner;
    }
    /* A line enters its last cell from above or from the side, by which way it is longer. */
    sl_words hidden = tile->opaque & (above | sl_lanes_bits_from(tile->y + 1 - tile->left)) &
                      (beside | ~sl_lanes_bits_from(tile->y - tile->left));
    sl_words casters = touched & ~(above & beside & before);
    do {
        sl_words others = casters & (casters + (casters & -casters));
        hidden |= sl_cast_runs(tile, casters ^ others, closing, wedges);
        casters = others;
    } while (sl_lanes_any(casters));
    return hidden;
}

/* Writes the gaps between wedges, and returns their end. A gap starts where a wedge ends, unless
 * that is within another wedge, or an earlier one ends there too. */
SL_INLINE sl_gap *sl_find_gaps(const sl_wedges *wedges, float limit, sl_gap *gaps)
{
    for (int32_t first = 0; first < wedges->count; first += SL_LANES) {
        sl_ints numbers = sl_lanes_counting(first);
        sl_floats starts = (sl_floats)sl_lanes_load(wedges->high + first);
        sl_floats ends = (sl_floats){0} + limit;
        sl_ints open = (numbers < wedges->count) & (starts <= ends);
        for (int32_t i = 0; i < wedges->count; i++) {
            sl_floats low = wedges->low[i] - (sl_floats){0};
            sl_floats high = wedges->high[i] - (sl_floats){0};
            sl_ints ahead = low >= starts;
            open &= ahead | (starts > high) | ((starts == high) & (numbers <= i));
            ends = sl_lanes_choose(ahead & (low < ends), low, ends);
        }
        for (uint32_t lanes = sl_lanes_true(open); lanes != 0; lanes &= lanes - 1) {
            *gaps++ = (sl_gap){starts[sl_lowest_bit(lanes)], ends[sl_lowest_bit(lanes)]};
        }
    }
    return gaps;
}

/* The blockers in range that a gap may touch, if only at a corner. */
SL_INLINE sl_words sl_touched(const sl_quadrant *quadrant, const sl_tile *tile, sl_gap gap)
{
    sl_ints first = SL_CONVERT_VECTOR(gap.low * (tile->under - 0.5F) + 0.49F, sl_ints);
    sl_ints last = SL_CONVERT_VECTOR(gap.high * (tile->over + 0.5F) + 0.51F, sl_ints);
    last = sl_lanes_min(last, (sl_ints)sl_lanes_load(quadrant->half_widths + tile->top));
    return tile->opaque & sl_lanes_bits_from(first - tile->left) &
           ~sl_lanes_bits_from(last + (1 - tile->left));
}

/* Takes a gap through a tile, and writes what is left of it from `parts` on. Returns their end. */
SL_INLINE sl_gap *sl_cross_tile(const sl_quadrant *quadrant, sl_lead lead, sl_gap *parts)
{
    sl_tile tile = sl_tile_at(quadrant, lead.top, lead.left);
    sl_words clear = sl_cells_past(&tile, lead.gap.low * tile.under) &
                     ~sl_cells_past(&tile, lead.gap.high * tile.over);
    sl_words touched = sl_touched(quadrant, &tile, lead.gap);
    sl_gap *end = parts + 1;
    parts[0] = lead.gap;
    if (sl_lanes_any(touched)) {
        sl_wedges wedges;
        wedges.count = 0;
        sl_add_wedge(&wedges, -SL_FLATTEST, lead.gap.low);
        clear &= ~sl_cast_tile(quadrant, &tile, touched, &wedges);
        end = sl_find_gaps(&wedges, lead.gap.high, parts);
    }
    *(sl_words *)(quadrant->clear + tile.word) |= clear;
    return end;
}

SL_INLINE int32_t sl_last_column(const sl_quadrant *quadrant, int32_t y)
{
    return sl_min_i32(quadrant->half_widths[y], quadrant->columns - 1);
}

/* Sends a gap on to the next tile that it may touch. Returns false if there is none. */
SL_INLINE bool sl_send_on(const sl_quadrant *quadrant, sl_lead *lead)
{
    int32_t last = (int32_t)(lead->gap.high * ((float)lead->top + (SL_LANES - 0.5F)) + 0.51F);
    if (sl_min_i32(last, sl_last_column(quadrant, lead->top)) >= lead->left + 32) {
        lead->left += 32;
        return true;
    }
    lead->top += SL_LANES;
    int32_t first = sl_max_i32((int32_t)(lead->gap.low * ((float)lead->top - 0.5F) + 0.49F), 0);
    lead->left = first & -32;
    return lead->top < quadrant->rows && first <= sl_last_column(quadrant, lead->top);
}

/* Fills `clear` from `opaque`, and cuts the quadrant down to the part in which a cell may be seen.
 * `leads` is room for the gaps that are still to follow, and `parts` for those of one tile. */
SL_NOINLINE static void sl_sweep(sl_quadrant *whole, sl_lead *leads, sl_gap *parts)
{
    const sl_quadrant quadrant = *whole;
    memset(quadrant.clear, 0, sl_strip_start(&quadrant, quadrant.columns + 63) * sizeof(uint32_t));
    /* The viewer's own cell stops nothing. */
    uint32_t own = quadrant.opaque[0];
    quadrant.opaque[0] &= ~1U;
    int32_t last_top = 0;
    int32_t last_left = 0;
    leads[0] = (sl_lead){{-2, SL_FLATTEST}, 0, 0};
    for (sl_lead *end = leads + 1; end != leads;) {
        sl_lead lead = *--end;
        last_top = sl_max_i32(last_top, lead.top);
        last_left = sl_max_i32(last_left, lead.left);
        for (const sl_gap *part = sl_cross_tile(&quadrant, lead, parts); part != parts;) {
            *end = (sl_lead){*--part, lead.top, lead.left};
            end += sl_send_on(&quadrant, end);
        }
    }
    quadrant.opaque[0] = own;
    quadrant.clear[0] |= 1;
    /* A lit face may lie one cell farther. */
    whole->rows = sl_min_i32(quadrant.rows, last_top + SL_LANES + 1);
    whole->columns = sl_min_i32(quadrant.columns, last_left + 32 + 1);
}

#endif
