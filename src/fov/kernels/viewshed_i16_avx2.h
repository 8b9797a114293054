/* The R3 viewshed in 16-bit fixed point, for small radii and moderate heights. viewshed.h defines
 * column, direction, slope, gradient and horizon. viewshed_sectors_avx2.h has the entry point.
 *
 * The kernel takes the targets in order of rising direction, from a table (ray_table.h). Each
 * column therefore has one current segment between two of its cells, which changes when a target of
 * that column is passed. A target's horizon is the greatest slope of the segments before it, and
 * each segment costs one multiplication, one addition and one maximum.
 *
 * The directions t and 1 - t have targets in the same columns. So a vector holds 16 half octants:
 * elements 0 to 7 start at the axis, and elements 8 to 15 at the diagonal. Each element scales its
 * slopes to fill 16 bits. A target's clearance is its slope minus the horizon, and a clearance that
 * is within the rounding error is decided exactly, in integers. */
#ifndef SL_FOV_KERNELS_VIEWSHED_I16_AVX2_H
#define SL_FOV_KERNELS_VIEWSHED_I16_AVX2_H

#include "fov/kernels/folded_heights.h"
#include "platform/simd_avx2.h"

/* These limit the magnitude of a scaled slope or gradient, and of a height relative to the eye. */
enum { SL_I16_MAX_SLOPE = 30000, SL_I16_MAX_HEIGHT = 30000 };

enum { SL_I16_ROW_VALUES = SL_RAY_TABLE_STRIDE * SL_QUADRANTS };

/* A value that a loop carries has this type, because gcc would copy an __m256i in every
 * iteration. */
typedef int16_t sl_i16x16 SL_VECTOR(32);

SL_INLINE sl_i16x16 sl_i16_max(sl_i16x16 a, __m256i b)
{
    return (sl_i16x16)_mm256_max_epi16((__m256i)a, b);
}

SL_INLINE __m256i sl_i16_broadcast(const sl_u16x2 *value)
{
    return (__m256i)_mm256_broadcast_ss((const float *)value);
}

typedef struct sl_i16_column {
    /* The current segment's slope is base + gradient * direction, with the direction of
     * sl_ray_target. The base may wrap around, but the sum does not. */
    __m256i base, gradient;
    __m256i whole, fraction;        /* Their sum is scale / column, and the fraction is in Q15. */
    __m256i target_slope;           /* The target height adds this much to a target's slope. */
    __m256i max_change, min_change; /* These bound the change of slope across one sector. */
} sl_i16_column;

_Static_assert(sizeof(sl_i16_column) == SL_COLUMN_BYTES, "ray tables hold byte offsets");
_Static_assert(sizeof(__m256i) == SL_HEIGHT_BYTES, "ray tables hold byte offsets");

typedef struct sl_i16_viewshed {
    __m256i half_scale, target_height; /* Slopes are multiplied by twice `half_scale`. */
    __m256i error;                     /* Every clearance is wrong by less than this. */
    sl_i16_column *columns; /* Entry k is column k. The padding before column 1 hides nothing. */
    __m256i *heights;       /* These are relative to the eye, and laid out by sl_column_start. */
    uint8_t *occluded;
    int32_t exact_tests_left; /* When these run out, sl_viewshed_f32 is the faster way. */
} sl_i16_viewshed;

/* Loads four folded cells, each of which has a height for all four quadrants. */
SL_INLINE __m256i sl_load_four_cells(const uint16_t *a, const uint16_t *b, const uint16_t *c,
                                     const uint16_t *d)
{
    return _mm256_unpacklo_epi64(_mm256_loadu2_m128i((const __m128i_u *)c, (const __m128i_u *)a),
                                 _mm256_loadu2_m128i((const __m128i_u *)d, (const __m128i_u *)b));
}

/* Writes the heights of (k, q) and (k, k - q) in all octants, for each target of column k and one
 * more. The three pointers are the column's cells on the two axes and on the diagonal. Raises
 * `steps` to the greatest step, and returns the greatest magnitude of a height. If that does not
 * fit 16 signed bits, the other results are invalid. */
SL_INLINE __m256i sl_i16_gather_column(const uint16_t *vertical, const uint16_t *horizontal,
                                       const uint16_t *diagonal, size_t target_count, __m256i eye,
                                       __m256i *heights, sl_i16x16 *steps)
{
    SL_ASSERT(target_count >= 1 && target_count <= SL_RAY_TABLE_RADIUS / 2 + 1);
    __m256i ground = sl_load_four_cells(vertical, horizontal, diagonal, diagonal);
    sl_i16x16 lowest = (sl_i16x16)ground;
    sl_i16x16 highest = lowest;
    sl_i16x16 previous_height = (sl_i16x16)_mm256_sub_epi16(ground, eye);
    heights[0] = (__m256i)previous_height;
    SL_UNROLL(37)
    for (size_t q = 1; q <= SL_RAY_TABLE_RADIUS / 2 + 1; q++) {
        ground = sl_load_four_cells(vertical + q * SL_QUADRANTS, horizontal + q * SL_I16_ROW_VALUES,
                                    diagonal - q * SL_QUADRANTS, diagonal - q * SL_I16_ROW_VALUES);
        lowest = (sl_i16x16)_mm256_min_epu16((__m256i)lowest, ground);
        highest = (sl_i16x16)_mm256_max_epu16((__m256i)highest, ground);
        __m256i height = _mm256_sub_epi16(ground, eye);
        heights[q] = height;
        __m256i step = _mm256_abs_epi16(_mm256_subs_epi16(height, (__m256i)previous_height));
        *steps = (sl_i16x16)_mm256_max_epu16((__m256i)*steps, step);
        previous_height = (sl_i16x16)height;
        if (q == target_count) {
            break;
        }
    }
    return _mm256_max_epu16(_mm256_subs_epu16((__m256i)highest, eye),
                            _mm256_subs_epu16(eye, (__m256i)lowest));
}

SL_INLINE bool sl_all_below(__m256i values, int16_t limit)
{
    __m256i excess = _mm256_subs_epu16(values, _mm256_set1_epi16((int16_t)(limit - 1)));
    return _mm256_testz_si256(excess, excess) != 0;
}

/* These are the greatest magnitudes in each half octant. They decide its scale and its error. */
typedef struct sl_i16_magnitudes {
    __m256i height; /* This is measured from the eye, and includes the target height. */
    __m256i step;   /* This is the difference in height between neighbouring cells of a column. */
    __m256i range;  /* This is at least every unscaled slope, and half of every step. */
} sl_i16_magnitudes;

/* Copies the folded heights into the kernel's layout, and measures them. */
SL_NOINLINE static sl_i16_magnitudes sl_i16_gather(const sl_folded_heights *folded,
                                                   const sl_ray_table *table, __m256i *heights)
{
    __m256i eye = _mm256_set1_epi16((int16_t)folded->eye_level);
    __m256i target_height = _mm256_set1_epi16((int16_t)folded->target_height);
    sl_i16x16 highest = {0};
    sl_i16x16 max_slope = {0};
    sl_i16x16 steps = {0};
    const uint16_t *vertical = folded->heights;
    const uint16_t *horizontal = vertical;
    const uint16_t *diagonal = vertical;
    const sl_ray_column *end = table->columns + folded->extent;
    for (const sl_ray_column *column = table->columns; column != end; column++) {
        vertical += SL_I16_ROW_VALUES;
        horizontal += SL_QUADRANTS;
        diagonal += SL_I16_ROW_VALUES + SL_QUADRANTS;
        __m256i *first = (__m256i *)((char *)heights + column->height_offset);
        __m256i magnitude = sl_i16_gather_column(vertical, horizontal, diagonal,
                                                 column->target_count, eye, first, &steps);
        magnitude = _mm256_adds_epu16(magnitude, target_height);
        highest = (sl_i16x16)_mm256_max_epu16((__m256i)highest, magnitude);
        /* The product is less than magnitude / k by under 2, which the result makes up for. */
        magnitude = _mm256_mulhi_epu16(magnitude, sl_i16_broadcast(&column->reciprocal));
        max_slope = (sl_i16x16)_mm256_max_epu16((__m256i)max_slope, magnitude);
    }
    __m256i range = _mm256_max_epu16((__m256i)max_slope, _mm256_srli_epi16((__m256i)steps, 1));
    return (sl_i16_magnitudes){(__m256i)highest, (__m256i)steps,
                               _mm256_adds_epu16(range, _mm256_set1_epi16(2))};
}

/* Returns half of the greatest even scale that keeps `range` within SL_I16_MAX_SLOPE. */
SL_INLINE __m256i sl_half_scale(__m256i range)
{
    sl_vec_f32 even = SL_CONVERT_VECTOR((sl_vec_i32)range & UINT16_MAX, sl_vec_f32);
    sl_vec_f32 odd = SL_CONVERT_VECTOR((sl_vec_i32)range >> 16, sl_vec_f32);
    return (__m256i)(SL_CONVERT_VECTOR(0.5F * SL_I16_MAX_SLOPE / even, sl_vec_i32) |
                     SL_CONVERT_VECTOR(0.5F * SL_I16_MAX_SLOPE / odd, sl_vec_i32) << 16);
}

/* Returns a bound on the error of a clearance. A clearance has four or five rounded terms: two
 * slopes, two products of a gradient and a direction, and perhaps the target height's slope. Each
 * is wrong by little more than 1/2 + its height or gradient / 65536, which is always below 1. */
SL_INLINE __m256i sl_i16_error(const sl_i16_magnitudes *magnitudes, __m256i half_scale,
                               bool has_target_height)
{
    __m256i sum =
        _mm256_adds_epi16(magnitudes->height, _mm256_mullo_epi16(magnitudes->step, half_scale));
    return _mm256_add_epi16(_mm256_set1_epi16(has_target_height ? 5 : 4),
                            _mm256_cmpgt_epi16(_mm256_set1_epi16(32000), sum));
}

/* Returns height * scale / column, with an error below 0.98. */
SL_INLINE __m256i sl_i16_slope(const sl_i16_column *column, __m256i height)
{
    return _mm256_add_epi16(_mm256_mullo_epi16(height, column->whole),
                            _mm256_mulhrs_epi16(height, column->fraction));
}

SL_INLINE void sl_i16_scale_column(const sl_i16_viewshed *viewshed,
                                   const sl_ray_column *reciprocals, sl_i16_column *column)
{
    __m256i scale = _mm256_add_epi16(viewshed->half_scale, viewshed->half_scale);
    __m256i high = sl_i16_broadcast(&reciprocals->reciprocal_high);
    __m256i low = sl_i16_broadcast(&reciprocals->reciprocal_low);
    column->whole = _mm256_mulhrs_epi16(scale, high);
    /* The terms wrap around, but their sum is a fraction whose magnitude is below 1. */
    column->fraction = _mm256_sub_epi16(
        _mm256_add_epi16(_mm256_mullo_epi16(scale, high), _mm256_mulhrs_epi16(scale, low)),
        _mm256_slli_epi16(column->whole, 15));
    column->target_slope = sl_i16_slope(column, viewshed->target_height);
}

SL_INLINE __m256i sl_i16_segment_slope(const sl_i16_column *column, __m256i direction)
{
    return _mm256_add_epi16(column->base, _mm256_mulhrs_epi16(column->gradient, direction));
}

/* Returns the greatest slope of the SL_COLUMN_GROUP columns before `end`. */
SL_INLINE __m256i sl_i16_group_horizon(const sl_i16_column *end, __m256i direction)
{
    __m256i near = _mm256_max_epi16(sl_i16_segment_slope(end - 4, direction),
                                    sl_i16_segment_slope(end - 3, direction));
    __m256i far = _mm256_max_epi16(sl_i16_segment_slope(end - 2, direction),
                                   sl_i16_segment_slope(end - 1, direction));
    return _mm256_max_epi16(near, far);
}

/* Applies the rule in integers. Returns all ones in the elements in which column k hides the target
 * (n, m), whose height above the eye is `target`. */
SL_INLINE __m256i sl_column_hides(const __m256i *heights, uint32_t k, uint32_t n, uint32_t m,
                                  __m256i target)
{
    SL_ASSERT(k >= 1 && k < n && 2 * m <= n);
    const __m256i *pair = heights + sl_column_start(k) + k * m / n;
    uint32_t f = k * m % n;
    __m256i weights = _mm256_set1_epi32((int32_t)((n - f) | f << 16));
    __m256i column = _mm256_set1_epi32((int32_t)k);
    __m256i low =
        _mm256_cmpgt_epi32(_mm256_madd_epi16(_mm256_unpacklo_epi16(pair[0], pair[1]), weights),
                           _mm256_madd_epi16(_mm256_unpacklo_epi16(target, target), column));
    __m256i high =
        _mm256_cmpgt_epi32(_mm256_madd_epi16(_mm256_unpackhi_epi16(pair[0], pair[1]), weights),
                           _mm256_madd_epi16(_mm256_unpackhi_epi16(target, target), column));
    return _mm256_packs_epi32(low, high);
}

SL_INLINE bool sl_any_greater(__m256i a, __m256i b)
{
    return _mm256_movemask_epi8(_mm256_cmpgt_epi16(a, b)) != 0;
}

/* Applies sl_column_hides to each column whose slope is above `threshold` in some element.
 * `earlier_horizon` leaves out the last group of columns, which causes most undecided targets, so
 * the earlier groups can often be skipped. */
SL_INLINE __m256i sl_i16_test_exactly(sl_i16_viewshed *viewshed, const sl_ray_target *entry,
                                      __m256i earlier_horizon, __m256i threshold)
{
    uint32_t n = entry->column_offset / SL_COLUMN_BYTES;
    size_t height_index = entry->height_offset / sizeof(__m256i);
    uint32_t m = (uint32_t)(height_index - sl_column_start(n));
    __m256i direction = sl_i16_broadcast(&entry->direction);
    __m256i target = _mm256_add_epi16(viewshed->heights[height_index], viewshed->target_height);
    __m256i hidden = _mm256_setzero_si256();
    int32_t first = sl_any_greater(earlier_horizon, threshold) ? 1 : (int32_t)n - 1;
    for (int32_t end = (int32_t)n; end > first; end -= SL_COLUMN_GROUP) {
        if (!sl_any_greater(sl_i16_group_horizon(viewshed->columns + end, direction), threshold)) {
            continue;
        }
        uint32_t candidates = 0;
        SL_UNROLL(4)
        for (int32_t back = 1; back <= SL_COLUMN_GROUP; back++) {
            __m256i slope = sl_i16_segment_slope(viewshed->columns + end - back, direction);
            candidates |= (uint32_t)sl_any_greater(slope, threshold) << back;
        }
        for (; candidates != 0; candidates &= candidates - 1) {
            uint32_t k = (uint32_t)end - sl_lowest_bit(candidates);
            hidden |= sl_column_hides(viewshed->heights, k, n, m, target);
            viewshed->exact_tests_left--;
        }
    }
    return hidden;
}

/* Packs the sign bits of two vectors. Bits 0 to 7 and 16 to 23 come from `clearance`, and are set
 * where the target is hidden. The others come from `certainty`, and are set where it is
 * undecided. */
SL_INLINE uint32_t sl_i16_signs(__m256i clearance, __m256i certainty)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(clearance, certainty));
}

/* Returns the signs of `clearance`, with the exact answer wherever it is within the error. */
SL_NOINLINE static uint32_t sl_i16_exact_signs(sl_i16_viewshed *viewshed,
                                               const sl_ray_target *entry, __m256i earlier_horizon,
                                               __m256i target, __m256i clearance)
{
    __m256i undecided = _mm256_cmpgt_epi16(viewshed->error, _mm256_abs_epi16(clearance));
    __m256i threshold = _mm256_blendv_epi8(_mm256_set1_epi16(INT16_MAX),
                                           _mm256_sub_epi16(target, viewshed->error), undecided);
    __m256i hidden = _mm256_blendv_epi8(
        clearance, sl_i16_test_exactly(viewshed, entry, earlier_horizon, threshold), undecided);
    return sl_i16_signs(hidden, hidden);
}

SL_INLINE bool sl_i16_is_undecided(uint32_t signs)
{
    return SL_UNLIKELY((signs & 0xFF00FF00) != 0);
}

/* Stores the flags of a target's four folded cells. Each takes four bits, one for each quadrant. */
SL_INLINE void sl_i16_record(uint8_t *occluded, sl_ray_target entry, uint32_t signs)
{
    occluded[entry.cells[0]] = (uint8_t)signs;
    occluded[entry.cells[1]] = (uint8_t)(signs >> 4);
    occluded[entry.cells[2]] = (uint8_t)(signs >> 16);
    occluded[entry.cells[3]] = (uint8_t)(signs >> 20);
}

/* Records whether a target is hidden. `target` is its slope. Returns false if the kernel should
 * give up, because it has made too many exact tests. */
SL_INLINE bool sl_i16_test_target(sl_i16_viewshed *viewshed, uint8_t *occluded,
                                  const sl_ray_target *entry, __m256i earlier_horizon,
                                  __m256i horizon, __m256i target)
{
    __m256i clearance = _mm256_subs_epi16(target, horizon);
    uint32_t signs =
        sl_i16_signs(clearance, _mm256_sub_epi16(_mm256_abs_epi16(clearance), viewshed->error));
    if (sl_i16_is_undecided(signs)) {
        signs = sl_i16_exact_signs(viewshed, entry, earlier_horizon, target, clearance);
        if (viewshed->exact_tests_left <= 0) {
            return false;
        }
    }
    sl_i16_record(occluded, *entry, signs);
    return true;
}

SL_INLINE const __m256i *sl_i16_heights_at(const __m256i *heights, size_t height_offset)
{
    return (const __m256i *)((const char *)heights + height_offset);
}

/* Returns the gradient between two cells of a column. It is halved and negated, because the table's
 * directions are doubled and negated. */
SL_INLINE __m256i sl_i16_gradient(const sl_i16_viewshed *viewshed, const __m256i *pair)
{
    return _mm256_mullo_epi16(_mm256_sub_epi16(pair[0], pair[1]), viewshed->half_scale);
}

/* Tests the targets on the axes and diagonals. That direction meets every column at a cell, so this
 * also sets up each column's first segment. */
SL_INLINE bool sl_i16_trace_first_direction(sl_i16_viewshed *viewshed, const sl_ray_table *table,
                                            size_t extent)
{
    const sl_i16_viewshed local = *viewshed;
    sl_i16x16 horizon = (sl_i16x16){0} + INT16_MIN;
    for (sl_i16_column *column = local.columns - SL_COLUMN_GROUP; column <= local.columns;
         column++) {
        column->base = (__m256i)horizon;
        column->gradient = _mm256_setzero_si256();
    }
    for (size_t i = 0; i < extent; i++) {
        const __m256i *pair = sl_i16_heights_at(local.heights, table->targets[i].height_offset);
        sl_i16_column *column = &local.columns[i + 1];
        sl_i16_scale_column(&local, &table->columns[i], column);
        __m256i slope = sl_i16_slope(column, pair[0]);
        column->gradient = sl_i16_gradient(&local, pair);
        column->base = slope;
        if (!sl_i16_test_target(viewshed, local.occluded, &table->targets[i], (__m256i)horizon,
                                (__m256i)horizon, _mm256_add_epi16(slope, column->target_slope))) {
            return false;
        }
        horizon = sl_i16_max(horizon, slope);
    }
    return true;
}

/* Raises `horizon` by the columns from `first` up to the last group before `end`. It works in whole
 * groups, so it may include a few columns before `first`. */
SL_INLINE __m256i sl_i16_extend_horizon(sl_i16x16 horizon, const sl_i16_column *first,
                                        const sl_i16_column *end, __m256i direction)
{
    for (end -= SL_COLUMN_GROUP; end > first; end -= SL_COLUMN_GROUP) {
        horizon = sl_i16_max(horizon, sl_i16_group_horizon(end, direction));
    }
    return (__m256i)horizon;
}

SL_INLINE sl_i16_column *sl_i16_column_at(const sl_i16_viewshed *viewshed, size_t offset)
{
    return (sl_i16_column *)((char *)viewshed->columns + offset);
}

/* Moves a target's column on to its next segment, and returns the target's slope. */
SL_INLINE __m256i sl_i16_next_segment(const sl_i16_viewshed *viewshed, const sl_ray_target *entry,
                                      sl_i16_column *column, __m256i direction)
{
    const __m256i *pair = sl_i16_heights_at(viewshed->heights, entry->height_offset);
    __m256i slope = sl_i16_slope(column, pair[0]);
    __m256i gradient = sl_i16_gradient(viewshed, pair);
    column->base = _mm256_sub_epi16(slope, _mm256_mulhrs_epi16(gradient, direction));
    column->gradient = gradient;
    return _mm256_add_epi16(slope, column->target_slope);
}

/* Tests the targets of all the other directions. Consecutive targets in one direction extend the
 * same horizon. Returns false if the kernel gives up. */
SL_NOINLINE static bool sl_i16_trace_directions(sl_i16_viewshed *viewshed,
                                                const sl_ray_target *entry,
                                                const sl_ray_target *end)
{
    const sl_i16_viewshed local = *viewshed;
    sl_i16x16 horizon = {0};
    for (; entry != end; entry++) {
        __m256i direction = sl_i16_broadcast(&entry->direction);
        sl_i16_column *column = sl_i16_column_at(&local, entry->column_offset);
        __m256i earlier_horizon = sl_i16_extend_horizon(
            (sl_i16x16)_mm256_min_epi16((__m256i)horizon, sl_i16_broadcast(&entry->horizon_cap)),
            sl_i16_column_at(&local, entry->resume_offset), column, direction);
        horizon = sl_i16_max((sl_i16x16)earlier_horizon, sl_i16_group_horizon(column, direction));
        __m256i target = sl_i16_next_segment(&local, entry, column, direction);
        if (!sl_i16_test_target(viewshed, local.occluded, entry, earlier_horizon, (__m256i)horizon,
                                target)) {
            return false;
        }
    }
    return true;
}

#endif
