/* Symmetric shadowcasting at any radius, without tables.
 *
 * In a quadrant (quadrant.h), a line from the viewer has the slope x / y. A blocker stops an open
 * interval of slopes, and the closed intervals between those are gaps. The sweep starts with one
 * gap for the whole quadrant, and follows each gap outward until it closes. A cell is clear if its
 * centre lies in a gap.
 *
 * Classic shadowcasting advances one row at a time. This kernel advances by a band, which is one
 * vector of SL_VEC_LENGTH rows of one strip of 32 columns. The blockers of a band split a gap into
 * smaller ones, which wait on a stack.
 *
 * Slopes are floats. Each is the quotient of two doubled coordinates, which stay below 2200 at the
 * greatest radius. In any rounding mode, equal quotients therefore round alike and different ones
 * stay apart. */
#ifndef SL_FOV_KERNELS_SHADOW_SWEEP_H
#define SL_FOV_KERNELS_SHADOW_SWEEP_H

#include "fov/scratch.h"
#include "platform/simd.h"

#include <float.h>

/* The line along the viewer's own row has an infinite slope. It gets this large slope instead, and
 * the row gets a small y, so that their product lies past the greatest radius. */
static const float SL_AXIS_SLOPE = 0x1p18F;
static const float SL_AXIS_ROW_Y = 0x1p-7F;

/* A slope times a row has a relative error below 3 FLT_EPSILON. Within the greatest radius, the
 * exact product is a whole number, or differs from one by over 7 FLT_EPSILON of itself. This
 * relative bias makes a whole product truncate to itself when it is added, and to one less when it
 * is subtracted. It changes no other case. */
static const float SL_SLOPE_BIAS = 4 * FLT_EPSILON;

typedef struct sl_sweep_band {
    int32_t top, left;
    sl_vec_i32 y;
    sl_vec_f32 y_biased_up, y_biased_down; /* These are y times 1 + and 1 - SL_SLOPE_BIAS. */
    sl_vec_u32 opaque;
    size_t word; /* This is the index of the band's first word in the quadrant. */
} sl_sweep_band;

SL_INLINE sl_sweep_band sl_sweep_band_at(const sl_quadrant *quadrant, int32_t top, int32_t left)
{
    sl_sweep_band band = {.top = top, .left = left, .y = sl_vec_iota(top)};
    sl_vec_f32 rows =
        sl_vec_max_f32(SL_CONVERT_VECTOR(band.y, sl_vec_f32), (sl_vec_f32){0} + SL_AXIS_ROW_Y);
    band.y_biased_up = rows * (1 + SL_SLOPE_BIAS);
    band.y_biased_down = rows * (1 - SL_SLOPE_BIAS);
    band.word = sl_strip_start(quadrant, left) + (size_t)top;
    band.opaque = sl_vec_load(quadrant->opaque + band.word);
    return band;
}

/* Returns, in each row, the cells whose column is greater than that row's `x`. */
SL_INLINE sl_vec_u32 sl_cells_past(const sl_sweep_band *band, sl_vec_f32 x)
{
    return sl_vec_bits_from(SL_CONVERT_VECTOR(x, sl_vec_i32) + (1 - band->left));
}

/* These are the open intervals of slopes that one band's blockers stop. A row has at most 16 runs
 * of blockers, and one more interval stands for the slopes below the gap. */
typedef struct sl_shadow_intervals {
    float low[17 * SL_VEC_LENGTH], high[17 * SL_VEC_LENGTH];
    int32_t count;
} sl_shadow_intervals;

SL_INLINE void sl_add_interval(sl_shadow_intervals *shadows, float low, float high)
{
    SL_ASSERT(shadows->count < 17 * SL_VEC_LENGTH);
    shadows->low[shadows->count] = low;
    shadows->high[shadows->count++] = high;
}

/* Returns twice the column of the single cell in each row. The bit's index is read from the
 * exponent of its value as a float. */
SL_INLINE sl_vec_i32 sl_twice_column(const sl_sweep_band *band, sl_vec_u32 cell)
{
    sl_vec_u32 power = (sl_vec_u32)SL_CONVERT_VECTOR((sl_vec_i32)cell, sl_vec_f32);
    return (sl_vec_i32)(power >> 22 & 0x1FE) + 2 * (band->left - 127);
}

/* The coordinates are doubled, because the corners of cells lie at halves. */
SL_INLINE sl_vec_f32 sl_slopes(sl_vec_i32 twice_x, sl_vec_i32 twice_y)
{
    return SL_CONVERT_VECTOR(twice_x, sl_vec_f32) / SL_CONVERT_VECTOR(twice_y, sl_vec_f32);
}

/* Adds the intervals of at most one run of blockers in each row, and returns the other cells of the
 * band that they hide. Equal runs in consecutive rows form a rectangle, which has one interval.
 *
 * `closed_corners` has the cells (x, y) for which (x + 1, y - 1) is a blocker. The interval of such
 * a cell extends to the middle of that blocker, so that no line passes between the two. */
SL_INLINE sl_vec_u32 sl_cast_runs(const sl_sweep_band *band, sl_vec_u32 runs,
                                  sl_vec_u32 closed_corners, sl_shadow_intervals *shadows)
{
    sl_vec_u32 last = runs & ~(runs >> 1);
    sl_vec_i32 twice_first_x = sl_twice_column(band, runs & -runs) - 1;
    sl_vec_i32 twice_last_x = sl_twice_column(band, last) + 1 - ((last & closed_corners) != 0);
    sl_vec_f32 axis_slope = (sl_vec_f32){0} + SL_AXIS_SLOPE;
    sl_vec_f32 low =
        sl_vec_select(twice_first_x < 0, -axis_slope, sl_slopes(twice_first_x, 2 * band->y + 1));
    sl_vec_f32 high =
        sl_vec_select(band->y == 0, 2 * axis_slope, sl_slopes(twice_last_x, 2 * band->y - 1));
    sl_vec_u32 from_run_start = runs | -runs;
    uint32_t repeats = sl_vec_mask(runs == sl_vec_shift_in((sl_vec_u32){0}, runs));
    sl_vec_u32 hidden = {0};
    for (uint32_t tops = sl_vec_mask(runs != 0) & ~repeats; tops != 0; tops &= tops - 1) {
        uint32_t top = sl_lowest_bit(tops);
        uint32_t bottom = top + sl_lowest_bit(~repeats >> 1 >> top);
        sl_add_interval(shadows, low[bottom], high[top]);
        sl_vec_i32 rows = sl_vec_iota(0);
        sl_vec_u32 behind = (sl_vec_u32)(rows >= (int32_t)top) & from_run_start[top] &
                            ~((sl_vec_u32)(rows <= (int32_t)bottom) & runs);
        hidden |= behind & sl_cells_past(band, low[bottom] * band->y_biased_up) &
                  ~sl_cells_past(band, high[top] * band->y_biased_down);
    }
    return hidden;
}

/* Adds the intervals of the blockers that a gap touches, and returns the cells that they hide. */
SL_INLINE sl_vec_u32 sl_cast_touched(const sl_quadrant *quadrant, const sl_sweep_band *band,
                                     sl_vec_u32 touched, sl_shadow_intervals *shadows)
{
    const uint32_t *words = quadrant->opaque + band->word;
    sl_vec_u32 has_previous_row = (sl_vec_u32)(band->y > 0);
    sl_vec_u32 previous_row = sl_vec_load(words - 1) & has_previous_row;
    sl_vec_u32 closed_corners = previous_row >> 1 | sl_vec_load(words + quadrant->stride - 1) << 31;
    sl_vec_u32 previous_column = band->opaque << 1;
    sl_vec_u32 previous_diagonal = previous_row << 1;
    if (band->left > 0) {
        previous_column |= sl_vec_load(words - quadrant->stride) >> 31;
        previous_diagonal |= sl_vec_load(words - quadrant->stride - 1) >> 31 & has_previous_row;
    }
    /* A line enters its target from the previous row if y > x, and from the previous column if x >
     * y. A blocker with another blocker on that side is hidden. */
    sl_vec_u32 hidden = band->opaque & (previous_row | sl_vec_bits_from(band->y + 1 - band->left)) &
                        (previous_column | ~sl_vec_bits_from(band->y - band->left));
    /* A blocker whose three nearer neighbours are blockers adds no shadow. */
    sl_vec_u32 casters = touched & ~(previous_row & previous_column & previous_diagonal);
    do {
        /* The addition carries through the first run of each row, which leaves the other runs. */
        sl_vec_u32 others = casters & (casters + (casters & -casters));
        hidden |= sl_cast_runs(band, casters ^ others, closed_corners, shadows);
        casters = others;
    } while (sl_vec_any(casters));
    return hidden;
}

/* Writes the gaps between the intervals, up to the slope `limit`, and returns the end of the list.
 * A gap starts where an interval ends, unless that is inside another interval, or an earlier one
 * ends there too. Comparing all pairs in vectors avoids a sort. */
SL_INLINE sl_gap *sl_find_gaps(const sl_shadow_intervals *shadows, float limit, sl_gap *gaps)
{
    for (int32_t first = 0; first < shadows->count; first += SL_VEC_LENGTH) {
        sl_vec_i32 indices = sl_vec_iota(first);
        sl_vec_i32 in_use = indices < shadows->count;
        /* The elements past the last interval were never written, so they are replaced by 0. */
        sl_vec_f32 starts = (sl_vec_f32)(sl_vec_load(shadows->high + first) & (sl_vec_u32)in_use);
        sl_vec_f32 ends = (sl_vec_f32){0} + limit;
        sl_vec_i32 open = in_use & (starts <= ends);
        for (int32_t i = 0; i < shadows->count; i++) {
            sl_vec_f32 low = shadows->low[i] - (sl_vec_f32){0};
            sl_vec_f32 high = shadows->high[i] - (sl_vec_f32){0};
            sl_vec_i32 ahead = low >= starts;
            open &= ahead | (starts > high) | ((starts == high) & (indices <= i));
            ends = sl_vec_select(ahead & (low < ends), low, ends);
        }
        for (uint32_t pending = sl_vec_mask(open); pending != 0; pending &= pending - 1) {
            *gaps++ = (sl_gap){starts[sl_lowest_bit(pending)], ends[sl_lowest_bit(pending)]};
        }
    }
    return gaps;
}

/* Returns the band's blockers in range that a gap may touch, even if only at a corner. */
SL_INLINE sl_vec_u32 sl_touched_blockers(const sl_quadrant *quadrant, const sl_sweep_band *band,
                                         sl_gap gap)
{
    sl_vec_i32 first =
        SL_CONVERT_VECTOR(gap.low * (band->y_biased_down - 0.5F) + 0.49F, sl_vec_i32);
    sl_vec_i32 last = SL_CONVERT_VECTOR(gap.high * (band->y_biased_up + 0.5F) + 0.51F, sl_vec_i32);
    /* No row extends past the last column that is in range. */
    last = sl_vec_min(last, (sl_vec_i32)sl_vec_load(quadrant->half_widths + band->top));
    return band->opaque & sl_vec_bits_from(first - band->left) &
           ~sl_vec_bits_from(last + (1 - band->left));
}

/* Marks the cells of a band that a gap sees as clear. Writes the parts of the gap that pass the
 * band to `sub_gaps`, and returns the end of that list. */
SL_INLINE sl_gap *sl_cross_band(const sl_quadrant *quadrant, sl_active_gap active, sl_gap *sub_gaps)
{
    sl_sweep_band band = sl_sweep_band_at(quadrant, active.top, active.left);
    sl_vec_u32 clear = sl_cells_past(&band, active.gap.low * band.y_biased_down) &
                       ~sl_cells_past(&band, active.gap.high * band.y_biased_up);
    sl_vec_u32 touched = sl_touched_blockers(quadrant, &band, active.gap);
    sl_gap *end = sub_gaps + 1;
    sub_gaps[0] = active.gap;
    if (sl_vec_any(touched)) {
        sl_shadow_intervals shadows;
        shadows.count = 0;
        sl_add_interval(&shadows, -SL_AXIS_SLOPE, active.gap.low);
        clear &= ~sl_cast_touched(quadrant, &band, touched, &shadows);
        end = sl_find_gaps(&shadows, active.gap.high, sub_gaps);
    }
    *(sl_vec_u32 *)(quadrant->clear + band.word) |= clear;
    return end;
}

SL_INLINE int32_t sl_last_column(const sl_quadrant *quadrant, int32_t y)
{
    return sl_min_i32(quadrant->half_widths[y], quadrant->columns - 1);
}

/* Moves a gap to the next band that it may touch: in the next strip, or else in the next rows.
 * Returns false if the gap has left the quadrant. */
SL_INLINE bool sl_advance_gap(const sl_quadrant *quadrant, sl_active_gap *active)
{
    int32_t last =
        (int32_t)(active->gap.high * ((float)active->top + (SL_VEC_LENGTH - 0.5F)) + 0.51F);
    if (sl_min_i32(last, sl_last_column(quadrant, active->top)) >= active->left + 32) {
        active->left += 32;
        return true;
    }
    active->top += SL_VEC_LENGTH;
    int32_t first = sl_max_i32((int32_t)(active->gap.low * ((float)active->top - 0.5F) + 0.49F), 0);
    active->left = first & -32;
    return active->top < quadrant->rows && first <= sl_last_column(quadrant, active->top);
}

/* Fills the quadrant's `clear` from its `opaque`, and shrinks its `rows` and `columns` to the part
 * in which a cell may be seen. `stack` and `sub_gaps` each have room for sl_max_gaps entries. */
SL_NOINLINE static void sl_shadowcast_sweep(sl_quadrant *result, sl_active_gap *stack,
                                            sl_gap *sub_gaps)
{
    const sl_quadrant quadrant = *result;
    memset(quadrant.clear, 0, sl_strip_start(&quadrant, quadrant.columns + 63) * sizeof(uint32_t));
    /* The viewer's own cell stops no line. */
    uint32_t first_word = quadrant.opaque[0];
    quadrant.opaque[0] &= ~1U;
    int32_t last_top = 0;
    int32_t last_left = 0;
    stack[0] = (sl_active_gap){{-2, SL_AXIS_SLOPE}, 0, 0};
    for (sl_active_gap *end = stack + 1; end != stack;) {
        sl_active_gap active = *--end;
        last_top = sl_max_i32(last_top, active.top);
        last_left = sl_max_i32(last_left, active.left);
        for (const sl_gap *sub_gap = sl_cross_band(&quadrant, active, sub_gaps);
             sub_gap != sub_gaps;) {
            SL_ASSERT((size_t)(end - stack) < sl_max_gaps(quadrant.half_widths[0]));
            *end = (sl_active_gap){*--sub_gap, active.top, active.left};
            end += sl_advance_gap(&quadrant, end);
        }
    }
    quadrant.opaque[0] = first_word;
    quadrant.clear[0] |= 1;
    /* The caller may add visible walls that lie one cell past the last band. */
    result->rows = sl_min_i32(quadrant.rows, last_top + SL_VEC_LENGTH + 1);
    result->columns = sl_min_i32(quadrant.columns, last_left + 32 + 1);
}

#endif
