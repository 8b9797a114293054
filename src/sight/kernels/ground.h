/* The cells that the ground hides, with one octant in each lane.
 *
 * In an octant, column k is the cells k steps along the longer axis, and the target (n, m) lies in
 * direction m / n. Heights are taken from the level of the eye. An octant is cut into sectors, and
 * each sector keeps a short list of ridges: the columns that may be its horizon somewhere. Floats,
 * rounded to the safe side, only keep that list short; integers decide every cell. */
#ifndef SL_SIGHT_KERNELS_GROUND_H
#define SL_SIGHT_KERNELS_GROUND_H

#include "sight/gaze.h"
#include "sight/kernels/lanes.h"
#include "sight/scratch.h"

#include <float.h>

/* Hidden cells, laid out as a quadrant is, but with a word for each octant in the place of one.
 * Octant i is the steep half of quadrant i, and octant SL_QUADRANTS + i the other half. */
typedef struct sl_sunk {
    uint32_t *words;
    size_t stride;
} sl_sunk;

SL_INLINE uint32_t *sl_sunk_word(const sl_sunk *sunk, int32_t x, int32_t y)
{
    return sunk->words + ((uint32_t)x / 32 * sunk->stride + (uint32_t)y) * SL_OCTANTS;
}

/* The ground between two neighbours in a column. Where the line to (n, m) crosses it, n times its
 * height is base * n + tilt * m. The products may wrap; their sum fits. */
typedef struct sl_segment {
    sl_words base, tilt;
} sl_segment;

typedef struct __attribute__((may_alias)) sl_ridge {
    sl_floats steepest; /* no point of it within the sector has a greater height / column */
    uint32_t column;
    int32_t segments; /* the index that its segment 0 would have */
} sl_ridge;

/* What to add to the viewer's index to go some cells each way. They stop at the grid's edge. */
typedef struct sl_strides {
    int32_t east, west, south, north;
} sl_strides;

typedef struct sl_survey {
    const uint16_t *heights; /* at the viewer */
    const sl_strides *strides;
    sl_ridge *ridges;
    sl_segment *segments;
    sl_sunk sunk;
    int32_t eye_level, target_height, reach, last_column;
    int32_t first_octant; /* that of lane 0 */
    int32_t sector_bits;  /* an octant has 2^sector_bits sectors */
} sl_survey;

typedef struct sl_sector {
    int32_t number;
    int32_t ridge_count, segment_count;
    sl_floats horizon; /* in every direction of the sector, some ridge is at least this steep */
} sl_sector;

SL_INLINE sl_ints sl_heights_at(const sl_survey *survey, sl_strides along, sl_strides aside)
{
    const uint16_t *h = survey->heights;
#if SL_LANES == 8
    sl_ints heights = {h[along.south + aside.east], h[along.south + aside.west],
                       h[along.north + aside.east], h[along.north + aside.west],
                       h[along.east + aside.south], h[along.west + aside.south],
                       h[along.east + aside.north], h[along.west + aside.north]};
#else
    sl_strides x = survey->first_octant == 0 ? aside : along;
    sl_strides y = survey->first_octant == 0 ? along : aside;
    sl_ints heights = {h[y.south + x.east], h[y.south + x.west], h[y.north + x.east],
                       h[y.north + x.west]};
#endif
    return heights - survey->eye_level;
}

/* `height` * `scale`, moved past all rounding: up for a `side` of 1, and down for -1. */
SL_INLINE sl_floats sl_steepness(sl_ints height, float scale, float side)
{
    sl_floats value = __builtin_convertvector(height, sl_floats) * scale;
    return value + (sl_floats)((sl_ints)value & INT32_MAX) * (side * 16 * FLT_EPSILON);
}

/* Negative where the segment rises above the line to a target whose height is `target`. */
SL_INLINE sl_words sl_clearance(const sl_segment *segment, uint32_t n, uint32_t m, sl_words level)
{
    return level - segment->base * n - segment->tilt * m;
}

SL_INLINE void sl_record_sunk(const sl_survey *survey, int32_t n, int32_t m, sl_words clearance)
{
    sl_words hidden = (sl_words)((sl_ints)clearance >> 31);
    sl_words steep = (sl_words)(sl_lanes_counting(survey->first_octant) < SL_QUADRANTS);
    *(sl_words *)(sl_sunk_word(&survey->sunk, m, n) + survey->first_octant) |=
        hidden & steep & sl_column_bit(m);
    *(sl_words *)(sl_sunk_word(&survey->sunk, n, m) + survey->first_octant) |=
        hidden & ~steep & sl_column_bit(n);
}

/* Tests the targets `first` to `last` of column n, two at a time. heights[m] is that of (n, m). */
SL_INLINE void sl_test_targets(const sl_survey *survey, const sl_sector *sector, int32_t n,
                               int32_t first, int32_t last, const sl_ints *heights)
{
    /* Rounded up, so that column * m * step >> 32 is exactly column * m / n. */
    uint64_t step = UINT32_MAX / (uint32_t)n + UINT64_C(1);
    const sl_ridge *end = survey->ridges + sector->ridge_count;
    for (int32_t m = first; m <= last; m += 2) {
        int32_t next = sl_min_i32(m + 1, last);
        sl_words one = (sl_words)(heights[m - first] + survey->target_height);
        sl_words two = (sl_words)(heights[next - first] + survey->target_height);
        sl_words below_one = {0};
        sl_words below_two = {0};
        for (const sl_ridge *ridge = survey->ridges; ridge != end; ridge++) {
            uint64_t across = ridge->column * step;
            int64_t at_one = ridge->segments + (int64_t)(across * (uint32_t)m >> 32);
            int64_t at_two = ridge->segments + (int64_t)(across * (uint32_t)next >> 32);
            below_one |= sl_clearance(survey->segments + at_one, (uint32_t)n, (uint32_t)m,
                                      one * ridge->column);
            below_two |= sl_clearance(survey->segments + at_two, (uint32_t)n, (uint32_t)next,
                                      two * ridge->column);
        }
        sl_record_sunk(survey, n, m, below_one);
        sl_record_sunk(survey, n, next, below_two);
    }
}

/* Drops the ridges that lie below the horizon in every lane. */
SL_INLINE void sl_drop_low_ridges(const sl_survey *survey, sl_sector *sector)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < sector->ridge_count; i++) {
        sl_ridge ridge = survey->ridges[i];
        survey->ridges[kept] = ridge;
        kept += sl_lanes_true(ridge.steepest >= sector->horizon) != 0;
    }
    sector->ridge_count = kept;
}

/* Makes a ridge of the segments `first` to `last` of column k, unless it lies below the horizon. */
SL_INLINE void sl_add_ridge(const sl_survey *survey, sl_sector *sector, int32_t k, int32_t first,
                            int32_t last, const sl_ints *heights)
{
    int32_t bits = survey->sector_bits;
    sl_segment *segments = survey->segments + sector->segment_count;
    int32_t count = last - first + 1;
    /* The extremes are at the sector's edges or at a cell between them; all are times 2^bits. */
    sl_ints high = (sl_ints)((sl_words)heights[0] << bits) +
                   (heights[1] - heights[0]) * (k * sector->number - (first << bits));
    sl_ints low = high;
    for (int32_t i = 0; i < count; i++) {
        sl_ints rise = heights[i + 1] - heights[i];
        segments[i] =
            (sl_segment){(sl_words)(heights[i] - rise * (first + i)), (sl_words)(rise * k)};
        int32_t share = sl_min_i32(k * (sector->number + 1) - ((first + i) << bits), 1 << bits);
        sl_ints end = (sl_ints)((sl_words)heights[i] << bits) + rise * share;
        high = sl_lanes_max(high, end);
        low = sl_lanes_min(low, end);
    }
    float scale = 1.0F / (float)(k << bits);
    sl_ridge ridge = {sl_steepness(high, scale, 1), (uint32_t)k, sector->segment_count - first};
    bool matters = sl_lanes_true(ridge.steepest > sector->horizon) != 0;
    survey->ridges[sector->ridge_count] = ridge;
    sector->ridge_count += matters;
    sector->segment_count += matters ? count : 0;
    sector->horizon = sl_lanes_max_floats(sector->horizon, sl_steepness(low, scale, -1));
}

SL_INLINE void sl_survey_sector(const sl_survey *survey, int32_t number)
{
    int32_t bits = survey->sector_bits;
    sl_sector sector = {.number = number, .horizon = (sl_floats){0} - FLT_MAX};
    for (int32_t k = 1; k <= survey->last_column; k++) {
        int32_t first = k * number >> bits;
        int32_t last = sl_min_i32(k * (number + 1) >> bits, sl_reach_radius(survey->reach - k * k));
        if (first > last) {
            return;
        }
        sl_ints heights[SL_SECTOR_CELLS + 3];
        for (int32_t q = first; q <= last + 1; q++) {
            heights[q - first] = sl_heights_at(survey, survey->strides[k], survey->strides[q]);
        }
        int32_t outside = first << bits < k * number;
        sl_test_targets(survey, &sector, k, first + outside, last, heights + outside);
        sl_add_ridge(survey, &sector, k, first, last, heights);
        if (k % 4 == 0) {
            sl_drop_low_ridges(survey, &sector);
        }
    }
}

/* The grid must have heights. */
static inline sl_sunk sl_find_sunk(const sl_gaze *gaze, const sl_window *window, void *scratch)
{
    const sl_layers *layers = gaze->layers;
    sl_ground_sizes sizes = sl_ground_sizes_for(window->radius);
    uint32_t *sunk = (uint32_t *)((char *)scratch + sl_scratch_common_size(window->radius));
    uint32_t *offsets = sunk + sizes.sunk * SL_OCTANTS;
    uint32_t *ridges = offsets + sizes.offsets * SL_OCTANTS;
    sl_strides *strides = (sl_strides *)offsets;
    sl_survey survey = {
        .heights = layers->values[SL_VALUES_HEIGHT] +
                   sl_value_index(layers, gaze->viewer->x, gaze->viewer->y),
        .strides = strides,
        .ridges = (sl_ridge *)ridges,
        .segments = (sl_segment *)(ridges + sizes.ridges * SL_OCTANTS),
        .sunk = {sunk, sizes.offsets},
        .eye_level = gaze->eye_level,
        .target_height = gaze->target_height,
        .reach = window->reach,
        .last_column = sl_max_i32(sl_max_i32(window->west, window->east),
                                  sl_max_i32(window->north, window->south)),
    };
    memset(sunk, 0, sizes.sunk * SL_OCTANTS * sizeof *sunk);
    for (int32_t d = 0; d <= survey.last_column + 1; d++) {
        strides[d] = (sl_strides){sl_min_i32(d, window->east), -sl_min_i32(d, window->west),
                                  sl_min_i32(d, window->south) * layers->width,
                                  -sl_min_i32(d, window->north) * layers->width};
    }
    while (survey.last_column > 20 << survey.sector_bits) {
        survey.sector_bits++;
    }
    for (; survey.first_octant < SL_OCTANTS; survey.first_octant += SL_LANES) {
        for (int32_t number = 0; number < 1 << survey.sector_bits; number++) {
            sl_survey_sector(&survey, number);
        }
    }
    return survey.sunk;
}

#endif
