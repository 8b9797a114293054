/* The survey of ground.h in 16 lanes of 16 bits, for ground whose heights near the viewer fit.
 *
 * The directions t and 1 - t meet targets in the same columns. So lanes 0 to 7 go through their
 * octants from the axis and lanes 8 to 15 from the diagonal, and both stop half-way. Steepness is
 * in fixed point, scaled for each lane; a target too near the horizon for that is settled exactly.
 */
#ifndef SL_SIGHT_KERNELS_HILLS_AVX2_H
#define SL_SIGHT_KERNELS_HILLS_AVX2_H

#include "sight/kernels/lanes_avx2.h"
#include "sight/kernels/relief.h"

/* Bounds on a scaled steepness or tilt, and on a height above or below the eye. */
enum { SL_HILLS_RANGE = 32000, SL_HILLS_HEIGHT = 30000 };

/* For values that a loop carries: gcc would copy an __m256i on every round. */
typedef int16_t sl_shorts __attribute__((vector_size(32)));

SL_INLINE sl_shorts sl_greater(sl_shorts a, __m256i b)
{
    return (sl_shorts)_mm256_max_epi16((__m256i)a, b);
}

/* Its steepness is base + tilt * direction, where the direction is -2t in 15 bits: half of an
 * octant then takes the whole range. The base may wrap, but not the sum. */
typedef struct sl_hill_segment {
    __m256i base, tilt;
} sl_hill_segment;

typedef struct sl_hill_column {
    __m256i whole, fraction; /* of scale / column; the second in 15 bits */
    __m256i lift;            /* the steepness that the target height adds */
    __m256i *heights;        /* above the eye, from the first target to one past the last */
    size_t targets;
    size_t share; /* 1 / column, in 31 bits */
} sl_hill_column;

typedef struct sl_hills {
    __m256i half_scale, target_height;
    /* More than a clearance can be off: by 0.98 for each steepness in it, of which a lift is one,
     * and by 0.99 for each of its two products with a direction. */
    __m256i error;
    sl_hill_segment *segments;
    sl_hill_column *columns;
    __m256i *heights; /* of all columns, by a stop's place */
    int32_t patience; /* exact turns left until floats would have been faster */
} sl_hills;

SL_INLINE __m256i sl_four_heights(const uint16_t *heights)
{
    long long four = 0;
    memcpy(&four, heights, sizeof four);
    return _mm256_set1_epi64x(four);
}

/* The heights of (k, q) and (k, k - q) in all octants. */
SL_INLINE __m256i sl_hill_heights(const sl_relief *relief, size_t k, size_t q)
{
    size_t row = relief->sunk.stride * SL_QUADRANTS;
    const uint16_t *steep = relief->heights + k * row;
    const uint16_t *level = relief->heights + k * SL_QUADRANTS;
    __m256i first = _mm256_blend_epi32(sl_four_heights(steep + q * SL_QUADRANTS),
                                       sl_four_heights(level + q * row), 0x0C);
    __m256i second = _mm256_blend_epi32(sl_four_heights(steep + (k - q) * SL_QUADRANTS),
                                        sl_four_heights(level + (k - q) * row), 0xC0);
    return _mm256_blend_epi32(first, second, 0xF0);
}

/* Fills in one column's heights. Raises `steps` to the size of its greatest, and returns the size
 * of its greatest height. Where that size does not fit, the rest means nothing. */
SL_INLINE __m256i sl_gather_column(const sl_relief *relief, size_t k, sl_hill_column column,
                                   sl_shorts *steps)
{
    __m256i eye = _mm256_set1_epi16((int16_t)relief->eye_level);
    __m256i ground = sl_hill_heights(relief, k, 0);
    sl_shorts lowest = (sl_shorts)ground;
    sl_shorts highest = lowest;
    __m256i before = _mm256_sub_epi16(ground, eye);
    column.heights[0] = before;
#pragma GCC unroll 2
    for (size_t q = 1; q <= column.targets; q++) {
        ground = sl_hill_heights(relief, k, q);
        lowest = (sl_shorts)_mm256_min_epu16((__m256i)lowest, ground);
        highest = (sl_shorts)_mm256_max_epu16((__m256i)highest, ground);
        __m256i height = _mm256_sub_epi16(ground, eye);
        column.heights[q] = height;
        __m256i step = _mm256_abs_epi16(_mm256_subs_epi16(height, before));
        *steps = (sl_shorts)_mm256_max_epu16((__m256i)*steps, step);
        before = height;
    }
    return _mm256_max_epu16(_mm256_subs_epu16((__m256i)highest, eye),
                            _mm256_subs_epu16(eye, (__m256i)lowest));
}

SL_INLINE bool sl_all_below(__m256i values, int16_t limit)
{
    __m256i excess = _mm256_subs_epu16(values, _mm256_set1_epi16((int16_t)(limit - 1)));
    return _mm256_testz_si256(excess, excess) != 0;
}

/* Returns false if a height does not fit. Else `range` is at least the size of every
 * steepness and half step, a target's included. */
SL_INLINE bool sl_gather_hills(sl_relief relief, const sl_hills *hills, __m256i *range)
{
    __m256i highest = _mm256_setzero_si256();
    __m256i steepest = highest;
    sl_shorts steps = {0};
    for (int32_t k = 1; k <= relief.extent; k++) {
        int32_t last = k / 2;
        if (k * k + last * last > relief.reach) {
            last = sl_reach_radius(relief.reach - k * k);
        }
        hills->columns[k].heights = hills->heights + sl_column_start((size_t)k);
        hills->columns[k].targets = (size_t)last + 1;
        hills->columns[k].share = INT32_MAX / (uint32_t)k;
        __m256i size = _mm256_adds_epu16(
            sl_gather_column(&relief, (size_t)k, hills->columns[k], &steps), hills->target_height);
        highest = _mm256_max_epu16(highest, size);
        /* This falls short of size / k by under 2. */
        __m256i share = _mm256_set1_epi16((int16_t)(hills->columns[k].share >> 15));
        steepest = _mm256_max_epu16(steepest, _mm256_mulhi_epu16(size, share));
    }
    *range = _mm256_adds_epu16(_mm256_max_epu16(steepest, _mm256_srli_epi16((__m256i)steps, 1)),
                               _mm256_set1_epi16(2));
    return sl_all_below(highest, SL_HILLS_HEIGHT) && sl_all_below(*range, SL_HILLS_RANGE / 2);
}

SL_INLINE __m256i sl_join_lanes(sl_ints even, sl_ints odd)
{
    return (__m256i)(even | odd << 16);
}

/* Within 0.98 of height * scale / column. */
SL_INLINE __m256i sl_hill_steepness(const sl_hill_column *column, __m256i height)
{
    return _mm256_add_epi16(_mm256_mullo_epi16(height, column->whole),
                            _mm256_mulhrs_epi16(height, column->fraction));
}

SL_INLINE void sl_scale_hills(sl_relief relief, sl_hills *hills, __m256i range)
{
    sl_floats even_range = __builtin_convertvector((sl_ints)range & UINT16_MAX, sl_floats);
    sl_floats odd_range = __builtin_convertvector((sl_ints)range >> 16, sl_floats);
    sl_ints even = __builtin_convertvector(0.5F * SL_HILLS_RANGE / even_range, sl_ints);
    sl_ints odd = __builtin_convertvector(0.5F * SL_HILLS_RANGE / odd_range, sl_ints);
    hills->half_scale = sl_join_lanes(even, odd);
    for (int32_t k = 1; k <= relief.extent; k++) {
        float share = 65536 / (float)k;
        sl_ints a = __builtin_convertvector(__builtin_convertvector(even, sl_floats) * share + 0.5F,
                                            sl_ints);
        sl_ints b = __builtin_convertvector(__builtin_convertvector(odd, sl_floats) * share + 0.5F,
                                            sl_ints);
        sl_hill_column *column = &hills->columns[k];
        column->whole = sl_join_lanes(a >> 15, b >> 15);
        column->fraction = sl_join_lanes(a & INT16_MAX, b & INT16_MAX);
        column->lift = sl_hill_steepness(column, hills->target_height);
    }
}

SL_INLINE __m256i sl_hill_at(const sl_hill_segment *segment, __m256i direction)
{
    return _mm256_add_epi16(segment->base, _mm256_mulhrs_epi16(segment->tilt, direction));
}

/* The steepest of the turn of columns that ends before `end`. */
SL_INLINE __m256i sl_hill_turn(const sl_hill_segment *end, __m256i direction)
{
    __m256i near = _mm256_max_epi16(sl_hill_at(end - 4, direction), sl_hill_at(end - 3, direction));
    __m256i far = _mm256_max_epi16(sl_hill_at(end - 2, direction), sl_hill_at(end - 1, direction));
    return _mm256_max_epi16(near, far);
}

/* Bits 0 to 7 and 16 to 23 of `hidden` are the lanes. */
SL_INLINE void sl_record_hills(uint8_t *sunk, const sl_stop *stop, uint32_t hidden)
{
    sunk[stop->cells[0]] = (uint8_t)hidden;
    sunk[stop->cells[1]] = (uint8_t)(hidden >> 4);
    sunk[stop->cells[2]] = (uint8_t)(hidden >> 16);
    sunk[stop->cells[3]] = (uint8_t)(hidden >> 20);
}

/* The rule itself: all ones in the lanes in which column k hides (n, m), whose height is `target`.
 */
SL_INLINE __m256i sl_column_hides(const sl_hill_column *columns, int32_t k, int32_t n, int32_t m,
                                  __m256i target)
{
    int32_t q = (int32_t)((size_t)(k * m) * (columns[n].share + 1) >> 31);
    int32_t f = k * m - q * n;
    const __m256i *pair = columns[k].heights + q;
    __m256i weights = _mm256_set1_epi32((n - f) | f << 16);
    __m256i column = _mm256_set1_epi32(k);
    __m256i low =
        _mm256_cmpgt_epi32(_mm256_madd_epi16(_mm256_unpacklo_epi16(pair[0], pair[1]), weights),
                           _mm256_madd_epi16(_mm256_unpacklo_epi16(target, target), column));
    __m256i high =
        _mm256_cmpgt_epi32(_mm256_madd_epi16(_mm256_unpackhi_epi16(pair[0], pair[1]), weights),
                           _mm256_madd_epi16(_mm256_unpackhi_epi16(target, target), column));
    return _mm256_packs_epi32(low, high);
}

/* The horizon along one direction. Doubt mostly comes from the last columns, so they are apart. */
typedef struct sl_hill_line {
    __m256i direction;
    __m256i earlier, last_turn;
} sl_hill_line;

/* Applies the rule to each turn of columns in which some lane is steeper than `floor`. */
SL_INLINE __m256i sl_settle_hill(sl_hills *hills, int32_t n, int32_t m, const sl_hill_line *line,
                                 __m256i floor)
{
    __m256i target = _mm256_add_epi16(hills->columns[n].heights[m], hills->target_height);
    __m256i hidden = _mm256_setzero_si256();
    int32_t stop = _mm256_movemask_epi8(_mm256_cmpgt_epi16(line->earlier, floor)) ? 1 : n - 1;
    for (int32_t end = n; end > stop; end -= SL_COLUMN_TURN) {
        __m256i turn = sl_hill_turn(hills->segments + end, line->direction);
        if (_mm256_movemask_epi8(_mm256_cmpgt_epi16(turn, floor)) == 0) {
            continue;
        }
#pragma GCC unroll 4
        for (int32_t back = 1; back <= SL_COLUMN_TURN; back++) {
            hidden |= sl_column_hides(hills->columns, sl_max_i32(end - back, 1), n, m, target);
        }
        hills->patience--;
    }
    return hidden;
}

/* Moves a target's column to the next segment, and returns the steepness of the target. */
SL_INLINE __m256i sl_pass_hill(const sl_hills *hills, const sl_stop *stop, __m256i direction)
{
    const sl_hill_column *column = &hills->columns[stop->n];
    const __m256i *pair = hills->heights + stop->place;
    __m256i steepness = sl_hill_steepness(column, pair[0]);
    __m256i tilt = _mm256_mullo_epi16(_mm256_sub_epi16(pair[0], pair[1]), hills->half_scale);
    __m256i target = _mm256_add_epi16(steepness, column->lift);
    hills->segments[stop->n] =
        (sl_hill_segment){_mm256_sub_epi16(steepness, _mm256_mulhrs_epi16(tilt, direction)), tilt};
    return target;
}

/* Mends the signs of `clearance` in the lanes where `certainty` is negative. */
SL_INLINE uint32_t sl_resolve_hill(sl_hills *hills, const sl_stop *stop, const sl_hill_line *line,
                                   __m256i target, __m256i clearance, __m256i certainty)
{
    int32_t m = stop->place - (int32_t)sl_column_start(stop->n);
    __m256i in_doubt = _mm256_srai_epi16(certainty, 15);
    __m256i floor = _mm256_blendv_epi8(_mm256_set1_epi16(INT16_MAX),
                                       _mm256_sub_epi16(target, hills->error), in_doubt);
    __m256i hidden =
        _mm256_blendv_epi8(clearance, sl_settle_hill(hills, stop->n, m, line, floor), in_doubt);
    return (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(hidden, hidden));
}

/* `horizon` is that of the stop before. */
SL_INLINE sl_hill_line sl_walk_hills(const sl_hills *hills, const sl_stop *stop, __m256i horizon)
{
    __m256i direction = _mm256_set1_epi16(stop->direction);
    const sl_hill_segment *end = hills->segments + stop->n;
    const sl_hill_segment *first = hills->segments + stop->previous;
    sl_shorts earlier = (sl_shorts)(stop->previous ? horizon : _mm256_set1_epi16(INT16_MIN));
    __m256i last_turn = sl_hill_turn(end, direction);
    while ((end -= SL_COLUMN_TURN) > first) {
        earlier = sl_greater(earlier, sl_hill_turn(end, direction));
    }
    return (sl_hill_line){direction, (__m256i)earlier, last_turn};
}

SL_INLINE bool sl_pass_hills(sl_hills hills, sl_tour tour, uint16_t reach, uint8_t *sunk)
{
    __m256i horizon = _mm256_set1_epi16(INT16_MIN);
    for (const sl_stop *stop = tour.stops; stop != tour.stops + tour.count; stop++) {
        if (stop->reach > reach) {
            continue;
        }
        sl_hill_line line = sl_walk_hills(&hills, stop, horizon);
        horizon = _mm256_max_epi16(line.earlier, line.last_turn);
        __m256i target = sl_pass_hill(&hills, stop, line.direction);
        __m256i clearance = _mm256_subs_epi16(target, horizon);
        __m256i certainty = _mm256_sub_epi16(_mm256_abs_epi16(clearance), hills.error);
        uint32_t signs = (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(clearance, certainty));
        if (__builtin_expect((signs & 0xFF00FF00) != 0, 0)) {
            signs = sl_resolve_hill(&hills, stop, &line, target, clearance, certainty);
            if (hills.patience <= 0) {
                return false;
            }
        }
        sl_record_hills(sunk, stop, signs);
    }
    return true;
}

static inline bool sl_survey_hills(const sl_relief *relief, sl_tour tour)
{
    if (relief->eye_level > UINT16_MAX) {
        return false;
    }
    sl_hills hills = {
        .segments = (sl_hill_segment *)relief->room + SL_COLUMN_TURN,
        .columns = (sl_hill_column *)(relief->room + relief->layout.hills),
        .target_height = _mm256_set1_epi16((int16_t)relief->target_height),
        .error = _mm256_set1_epi16(relief->target_height ? 5 : 4),
        .patience = relief->extent * relief->extent * (relief->extent + 32) / 128 + 8,
    };
    hills.heights = (__m256i *)(hills.columns + relief->extent + 1);
    __m256i range;
    if (!sl_gather_hills(*relief, &hills, &range)) {
        return false;
    }
    sl_scale_hills(*relief, &hills, range);
    for (int32_t k = -SL_COLUMN_TURN; k <= 0; k++) {
        hills.segments[k] = (sl_hill_segment){_mm256_set1_epi16(INT16_MIN), _mm256_setzero_si256()};
    }
    return sl_pass_hills(hills, tour, (uint16_t)sl_min_i32(relief->reach, UINT16_MAX),
                         relief->sunk.cells);
}

#endif
