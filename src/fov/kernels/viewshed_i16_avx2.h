/* What ground.h finds, in 16 lanes of 16 bits, for near ground whose heights fit.
 *
 * Directions are taken in rising order, so each column has one current segment, which changes as a
 * target of that column goes by. A horizon is the steepest of the segments before a target.
 *
 * The directions t and 1 - t meet targets in the same columns. So lanes 0 to 7 go through their
 * octants from the axis and lanes 8 to 15 from the diagonal, and both stop half-way. Steepness is
 * in fixed point, scaled for each lane; a target too near the horizon for that is settled exactly.
 */
#ifndef SL_FOV_KERNELS_VIEWSHED_I16_AVX2_H
#define SL_FOV_KERNELS_VIEWSHED_I16_AVX2_H

#include "platform/simd_avx2.h"
#include "fov/kernels/height_window.h"

/* Bounds on a scaled steepness or tilt, and on a height above or below the eye. */
enum { SL_HILLS_RANGE = 30000, SL_HILLS_HEIGHT = 30000 };

enum { SL_HILLS_ROW = SL_TOUR_STRIDE * SL_QUADRANTS };

/* For values that a loop carries: gcc would copy an __m256i on every round. */
typedef int16_t sl_shorts SL_VECTOR(32);

SL_INLINE sl_shorts sl_greater(sl_shorts a, __m256i b)
{
    return (sl_shorts)_mm256_max_epi16((__m256i)a, b);
}

SL_INLINE __m256i sl_spread(const sl_twins *value)
{
    return (__m256i)_mm256_broadcast_ss((const float *)value);
}

typedef struct sl_hill_column {
    /* Of its current segment, whose steepness is base + tilt * direction. The base may wrap, but
     * not the sum. */
    __m256i base, tilt;
    __m256i whole, fraction; /* of scale / column; the second in 15 bits */
    __m256i lift;            /* the steepness that the target height adds */
    __m256i rise, fall;      /* for sectors_avx2.h */
} sl_hill_column;

_Static_assert(sizeof(sl_hill_column) == SL_COLUMN_BYTES, "tours hold offsets");
_Static_assert(sizeof(__m256i) == SL_HEIGHT_BYTES, "tours hold offsets");

typedef struct sl_hills {
    __m256i half_scale, target_height;
    __m256i error;           /* more than a clearance can be off */
    sl_hill_column *columns; /* those before column 1 hide nothing */
    __m256i *heights;        /* above the eye, by column: each target's, and one more */
    uint8_t *sunk;
    int32_t patience; /* exact columns left until floats would have been faster */
} sl_hills;

/* The heights of four cells of the relief, each in all quadrants. */
SL_INLINE __m256i sl_four_cells(const uint16_t *a, const uint16_t *b, const uint16_t *c,
                                const uint16_t *d)
{
    return _mm256_unpacklo_epi64(_mm256_loadu2_m128i((const __m128i_u *)c, (const __m128i_u *)a),
                                 _mm256_loadu2_m128i((const __m128i_u *)d, (const __m128i_u *)b));
}

/* Writes the heights of (k, q) and (k, k - q) in all octants, for each target of a column and one
 * more. Raises `steps` to the size of the greatest, and returns the size of the greatest height.
 * Where that size does not fit, the rest means nothing. */
SL_INLINE __m256i sl_gather_column(const uint16_t *steep, const uint16_t *level,
                                   const uint16_t *diagonal, size_t targets, __m256i eye,
                                   __m256i *heights, sl_shorts *steps)
{
    __m256i ground = sl_four_cells(steep, level, diagonal, diagonal);
    sl_shorts lowest = (sl_shorts)ground;
    sl_shorts highest = lowest;
    sl_shorts before = (sl_shorts)_mm256_sub_epi16(ground, eye);
    heights[0] = (__m256i)before;
    SL_UNROLL(37)
    for (size_t q = 1; q <= SL_TOUR_RADIUS / 2 + 1; q++) {
        ground = sl_four_cells(steep + q * SL_QUADRANTS, level + q * SL_HILLS_ROW,
                               diagonal - q * SL_QUADRANTS, diagonal - q * SL_HILLS_ROW);
        lowest = (sl_shorts)_mm256_min_epu16((__m256i)lowest, ground);
        highest = (sl_shorts)_mm256_max_epu16((__m256i)highest, ground);
        __m256i height = _mm256_sub_epi16(ground, eye);
        heights[q] = height;
        __m256i step = _mm256_abs_epi16(_mm256_subs_epi16(height, (__m256i)before));
        *steps = (sl_shorts)_mm256_max_epu16((__m256i)*steps, step);
        before = (sl_shorts)height;
        if (q == targets) {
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

/* The greatest sizes in each lane. */
typedef struct sl_hill_sizes {
    __m256i height, step; /* a target's height included */
    __m256i range;        /* at least that of every steepness and half step */
} sl_hill_sizes;

SL_NOINLINE static sl_hill_sizes sl_gather_hills(const sl_relief *relief, sl_tour tour,
                                                 __m256i *heights)
{
    __m256i eye = _mm256_set1_epi16((int16_t)relief->eye_level);
    __m256i target_height = _mm256_set1_epi16((int16_t)relief->target_height);
    sl_shorts highest = {0};
    sl_shorts steepest = {0};
    sl_shorts steps = {0};
    const uint16_t *steep = relief->heights;
    const uint16_t *level = steep;
    const uint16_t *diagonal = steep;
    const sl_tour_column *end = tour.columns + relief->extent;
    for (const sl_tour_column *column = tour.columns; column != end; column++) {
        steep += SL_HILLS_ROW;
        level += SL_QUADRANTS;
        diagonal += SL_HILLS_ROW + SL_QUADRANTS;
        __m256i *first = (__m256i *)((char *)heights + column->place);
        __m256i size =
            sl_gather_column(steep, level, diagonal, column->targets, eye, first, &steps);
        size = _mm256_adds_epu16(size, target_height);
        highest = (sl_shorts)_mm256_max_epu16((__m256i)highest, size);
        /* This falls short of size / k by under 2. */
        size = _mm256_mulhi_epu16(size, sl_spread(&column->share));
        steepest = (sl_shorts)_mm256_max_epu16((__m256i)steepest, size);
    }
    __m256i range = _mm256_max_epu16((__m256i)steepest, _mm256_srli_epi16((__m256i)steps, 1));
    return (sl_hill_sizes){(__m256i)highest, (__m256i)steps,
                           _mm256_adds_epu16(range, _mm256_set1_epi16(2))};
}

SL_INLINE __m256i sl_half_scale(__m256i range)
{
    sl_floats even = SL_CONVERT_VECTOR((sl_ints)range & UINT16_MAX, sl_floats);
    sl_floats odd = SL_CONVERT_VECTOR((sl_ints)range >> 16, sl_floats);
    return (__m256i)(SL_CONVERT_VECTOR(0.5F * SL_HILLS_RANGE / even, sl_ints) |
                     SL_CONVERT_VECTOR(0.5F * SL_HILLS_RANGE / odd, sl_ints) << 16);
}

/* A clearance has two steepnesses, perhaps a lift, and two products of a tilt with a direction.
 * Each is off by little more than 1/2 + its height or tilt / 65536, which is always under 1. */
SL_INLINE __m256i sl_hill_error(const sl_hill_sizes *sizes, __m256i half_scale, bool lifted)
{
    __m256i sum = _mm256_adds_epi16(sizes->height, _mm256_mullo_epi16(sizes->step, half_scale));
    return _mm256_add_epi16(_mm256_set1_epi16(lifted ? 5 : 4),
                            _mm256_cmpgt_epi16(_mm256_set1_epi16(32000), sum));
}

/* Within 0.98 of height * scale / column. */
SL_INLINE __m256i sl_hill_steepness(const sl_hill_column *column, __m256i height)
{
    return _mm256_add_epi16(_mm256_mullo_epi16(height, column->whole),
                            _mm256_mulhrs_epi16(height, column->fraction));
}

SL_INLINE void sl_scale_column(const sl_hills *hills, const sl_tour_column *shares,
                               sl_hill_column *column)
{
    __m256i scale = _mm256_add_epi16(hills->half_scale, hills->half_scale);
    __m256i high = sl_spread(&shares->high);
    __m256i low = sl_spread(&shares->low);
    column->whole = _mm256_mulhrs_epi16(scale, high);
    /* The terms wrap, but what is left of them is less than one in size. */
    column->fraction = _mm256_sub_epi16(
        _mm256_add_epi16(_mm256_mullo_epi16(scale, high), _mm256_mulhrs_epi16(scale, low)),
        _mm256_slli_epi16(column->whole, 15));
    column->lift = sl_hill_steepness(column, hills->target_height);
}

SL_INLINE __m256i sl_hill_at(const sl_hill_column *column, __m256i direction)
{
    return _mm256_add_epi16(column->base, _mm256_mulhrs_epi16(column->tilt, direction));
}

/* The steepest of the turn of columns that ends before `end`. */
SL_INLINE __m256i sl_hill_turn(const sl_hill_column *end, __m256i direction)
{
    __m256i near = _mm256_max_epi16(sl_hill_at(end - 4, direction), sl_hill_at(end - 3, direction));
    __m256i far = _mm256_max_epi16(sl_hill_at(end - 2, direction), sl_hill_at(end - 1, direction));
    return _mm256_max_epi16(near, far);
}

/* The rule itself: all ones in the lanes in which column k hides (n, m), whose height is `target`.
 */
SL_INLINE __m256i sl_column_hides(const __m256i *heights, uint32_t k, uint32_t n, uint32_t m,
                                  __m256i target)
{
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

/* Applies the rule to each column that in some lane is steeper than `floor`. `earlier` is the
 * horizon without the last turn, from which most doubt comes. */
SL_INLINE __m256i sl_settle_hill(sl_hills *hills, const sl_stop *stop, __m256i earlier,
                                 __m256i floor)
{
    uint32_t n = stop->column / SL_COLUMN_BYTES;
    size_t place = stop->place / sizeof(__m256i);
    uint32_t m = (uint32_t)(place - sl_column_start(n));
    __m256i direction = sl_spread(&stop->direction);
    __m256i target = _mm256_add_epi16(hills->heights[place], hills->target_height);
    __m256i hidden = _mm256_setzero_si256();
    int32_t first = sl_any_greater(earlier, floor) ? 1 : (int32_t)n - 1;
    for (int32_t end = (int32_t)n; end > first; end -= SL_COLUMN_TURN) {
        if (!sl_any_greater(sl_hill_turn(hills->columns + end, direction), floor)) {
            continue;
        }
        uint32_t doubtful = 0;
        SL_UNROLL(4)
        for (int32_t back = 1; back <= SL_COLUMN_TURN; back++) {
            __m256i steepness = sl_hill_at(hills->columns + end - back, direction);
            doubtful |= (uint32_t)sl_any_greater(steepness, floor) << back;
        }
        for (; doubtful != 0; doubtful &= doubtful - 1) {
            uint32_t k = (uint32_t)end - sl_lowest_bit(doubtful);
            hidden |= sl_column_hides(hills->heights, k, n, m, target);
            hills->patience--;
        }
    }
    return hidden;
}

/* Bits 0 to 7 and 16 to 23 are the signs of `clearance`, and the others those of `certainty`. */
SL_INLINE uint32_t sl_hill_signs(__m256i clearance, __m256i certainty)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(clearance, certainty));
}

/* The signs of `clearance`, mended in the lanes where it is too small to be sure. */
SL_NOINLINE static uint32_t sl_resolve_hill(sl_hills *hills, const sl_stop *stop, __m256i earlier,
                                            __m256i target, __m256i clearance)
{
    __m256i in_doubt = _mm256_cmpgt_epi16(hills->error, _mm256_abs_epi16(clearance));
    __m256i floor = _mm256_blendv_epi8(_mm256_set1_epi16(INT16_MAX),
                                       _mm256_sub_epi16(target, hills->error), in_doubt);
    __m256i hidden =
        _mm256_blendv_epi8(clearance, sl_settle_hill(hills, stop, earlier, floor), in_doubt);
    return sl_hill_signs(hidden, hidden);
}

SL_INLINE bool sl_in_doubt(uint32_t signs)
{
    return SL_UNLIKELY((signs & 0xFF00FF00) != 0);
}

SL_INLINE void sl_record_hill(uint8_t *sunk, sl_stop stop, uint32_t signs)
{
    sunk[stop.cells[0]] = (uint8_t)signs;
    sunk[stop.cells[1]] = (uint8_t)(signs >> 4);
    sunk[stop.cells[2]] = (uint8_t)(signs >> 16);
    sunk[stop.cells[3]] = (uint8_t)(signs >> 20);
}

/* Records whether a target is hidden, and returns whether there is patience left. */
SL_INLINE bool sl_judge_hill(sl_hills *hills, uint8_t *sunk, const sl_stop *stop, __m256i earlier,
                             __m256i horizon, __m256i target)
{
    __m256i clearance = _mm256_subs_epi16(target, horizon);
    uint32_t signs =
        sl_hill_signs(clearance, _mm256_sub_epi16(_mm256_abs_epi16(clearance), hills->error));
    if (sl_in_doubt(signs)) {
        signs = sl_resolve_hill(hills, stop, earlier, target, clearance);
        if (hills->patience <= 0) {
            return false;
        }
    }
    sl_record_hill(sunk, *stop, signs);
    return true;
}

SL_INLINE const __m256i *sl_hill_pair(const __m256i *heights, size_t place)
{
    return (const __m256i *)((const char *)heights + place);
}

SL_INLINE __m256i sl_hill_tilt(const sl_hills *hills, const __m256i *pair)
{
    return _mm256_mullo_epi16(_mm256_sub_epi16(pair[0], pair[1]), hills->half_scale);
}

/* The first direction meets every column at a cell, and sets each up. */
SL_INLINE bool sl_pass_axes(sl_hills *hills, sl_tour tour, size_t extent)
{
    const sl_hills fixed = *hills;
    sl_shorts horizon = (sl_shorts){0} + INT16_MIN;
    for (sl_hill_column *column = fixed.columns - SL_COLUMN_TURN; column <= fixed.columns;
         column++) {
        column->base = (__m256i)horizon;
        column->tilt = _mm256_setzero_si256();
    }
    for (size_t i = 0; i < extent; i++) {
        const __m256i *pair = sl_hill_pair(fixed.heights, tour.stops[i].place);
        sl_hill_column *column = &fixed.columns[i + 1];
        sl_scale_column(&fixed, &tour.columns[i], column);
        __m256i steepness = sl_hill_steepness(column, pair[0]);
        column->tilt = sl_hill_tilt(&fixed, pair);
        column->base = steepness;
        if (!sl_judge_hill(hills, fixed.sunk, &tour.stops[i], (__m256i)horizon, (__m256i)horizon,
                           _mm256_add_epi16(steepness, column->lift))) {
            return false;
        }
        horizon = sl_greater(horizon, steepness);
    }
    return true;
}

/* The greater of `horizon` and the columns from `first` up to the turn before `end`. It may take in
 * a few earlier ones. */
SL_INLINE __m256i sl_walk_hills(sl_shorts horizon, const sl_hill_column *first,
                                const sl_hill_column *end, __m256i direction)
{
    for (end -= SL_COLUMN_TURN; end > first; end -= SL_COLUMN_TURN) {
        horizon = sl_greater(horizon, sl_hill_turn(end, direction));
    }
    return (__m256i)horizon;
}

SL_INLINE sl_hill_column *sl_hill_column_at(const sl_hills *hills, size_t offset)
{
    return (sl_hill_column *)((char *)hills->columns + offset);
}

/* Moves a target's column to the next segment, and returns the steepness of the target. */
SL_INLINE __m256i sl_pass_hill(const sl_hills *hills, const sl_stop *stop, sl_hill_column *column,
                               __m256i direction)
{
    const __m256i *pair = sl_hill_pair(hills->heights, stop->place);
    __m256i steepness = sl_hill_steepness(column, pair[0]);
    __m256i tilt = sl_hill_tilt(hills, pair);
    column->base = _mm256_sub_epi16(steepness, _mm256_mulhrs_epi16(tilt, direction));
    column->tilt = tilt;
    return _mm256_add_epi16(steepness, column->lift);
}

/* The other directions. */
SL_NOINLINE static bool sl_pass_hills(sl_hills *hills, const sl_stop *stop, const sl_stop *end)
{
    const sl_hills fixed = *hills;
    sl_shorts horizon = {0};
    for (; stop != end; stop++) {
        __m256i direction = sl_spread(&stop->direction);
        sl_hill_column *column = sl_hill_column_at(&fixed, stop->column);
        __m256i earlier =
            sl_walk_hills((sl_shorts)_mm256_min_epi16((__m256i)horizon, sl_spread(&stop->kept)),
                          sl_hill_column_at(&fixed, stop->previous), column, direction);
        horizon = sl_greater((sl_shorts)earlier, sl_hill_turn(column, direction));
        __m256i target = sl_pass_hill(&fixed, stop, column, direction);
        if (!sl_judge_hill(hills, fixed.sunk, stop, earlier, (__m256i)horizon, target)) {
            return false;
        }
    }
    return true;
}

#endif
