/* The cells that the ground hides, with one octant in each lane.
 *
 * In an octant, column k is the cells k steps along the longer axis, and the target (n, m) lies in
 * direction m / n. The steepness of a point is its height above the eye, divided by its column. A
 * target is hidden if, in its direction, the ground of an earlier column is steeper than it.
 *
 * Between two cells of a column, steepness is linear in the direction. Directions are taken in
 * rising order, so each column has one current segment, which changes as a target of that column
 * goes by. Floats decide only where their error cannot matter; integers decide the rest. */
#ifndef SL_SIGHT_KERNELS_GROUND_H
#define SL_SIGHT_KERNELS_GROUND_H

#include "sight/kernels/relief.h"

#include <float.h>

/* From this many columns on, it pays to keep caps and skip blocks of columns. */
enum { SL_CAPPED_EXTENT = 160 };

/* Below any steepness, and still far from overflow. */
static const float SL_ABYSS = -1e9F;

/* Its steepness in direction t is base + tilt * t. */
typedef struct sl_segment {
    sl_floats base, tilt;
} sl_segment;

typedef struct sl_survey {
    sl_segment *segments; /* by column; those before column 1 hide nothing */
    sl_floats *ahead;     /* by column: the height at which its segment ends */
    sl_floats *caps;      /* by block: no segment is steeper until the direction `caps_end` */
    const uint16_t *heights;
    sl_sunk sunk;
    size_t along, aside; /* the cells from one column to the next in lane 0, and within one */
    int32_t eye_level, target_height, reach, extent, breadth;
    float caps_end;
    sl_floats greatest_tilt; /* in size, of any current segment */
} sl_survey;

SL_INLINE sl_floats sl_size_of(sl_floats values)
{
    return (sl_floats)((sl_ints)values & INT32_MAX);
}

SL_INLINE sl_floats sl_steepness(const sl_segment *segment, float direction)
{
    return segment->base + segment->tilt * direction;
}

/* Above the eye. With 8 lanes, the last four are the other halves of the same quadrants. */
SL_INLINE sl_ints sl_height_at(const sl_survey *survey, size_t cell, size_t mirrored)
{
    return sl_lanes_widen(survey->heights + cell * SL_QUADRANTS,
                          survey->heights + mirrored * SL_QUADRANTS) -
           survey->eye_level;
}

SL_INLINE sl_ints sl_height_of(const sl_survey *survey, size_t k, size_t q)
{
    return sl_height_at(survey, k * survey->along + q * survey->aside,
                        q * survey->along + k * survey->aside);
}

/* The rule itself, as a bit for each lane. Its sums are below 2^29. */
__attribute__((cold)) static uint32_t sl_hidden_exactly(sl_survey survey, int32_t n, int32_t m)
{
    sl_ints target = sl_height_of(&survey, (size_t)n, (size_t)m) + survey.target_height;
    sl_ints hidden = {0};
    for (int32_t k = 1; k < n; k++) {
        size_t q = (size_t)(k * m / n);
        int32_t f = k * m % n;
        hidden |= sl_height_of(&survey, (size_t)k, q) * (n - f) +
                      sl_height_of(&survey, (size_t)k, q + 1) * f >
                  target * k;
    }
    return sl_lanes_true(hidden);
}

/* Rounding, in any mode, moves the difference between a horizon and a target by under
 * FLT_EPSILON * (6 * |target| + 8 * |tilt|) where it is near zero. */
SL_INLINE sl_floats sl_doubt(const sl_survey *survey, sl_floats target)
{
    return (sl_size_of(target) + survey->greatest_tilt) * (10 * FLT_EPSILON);
}

SL_INLINE uint32_t sl_judge(const sl_survey *survey, int32_t n, int32_t m, sl_floats horizon,
                            sl_floats target)
{
    sl_floats excess = horizon - target;
    sl_floats doubt = sl_doubt(survey, target);
    if (__builtin_expect(sl_lanes_true(sl_size_of(excess) < doubt) == 0, 1)) {
        return sl_lanes_true(excess > 0);
    }
    /* A true excess is a multiple of 1 / (n * k), which settles ties on gentle ground. */
    sl_ints hidden = excess >= doubt;
    sl_ints seen = (excess + doubt) * (float)(n * n) < 1;
    if (sl_lanes_true(~(hidden | seen)) == 0) {
        return sl_lanes_true(hidden & (excess > 0));
    }
    return sl_hidden_exactly(*survey, n, m);
}

/* The greater of `horizon` and the columns from `first` up to `end`. It may take in a few earlier
 * ones, and takes at least the last turn. */
SL_INLINE sl_floats sl_raise(sl_floats horizon, const sl_segment *first, const sl_segment *end,
                             float direction)
{
    do {
        end -= SL_COLUMN_TURN;
        sl_floats near =
            sl_lanes_max_floats(sl_steepness(end, direction), sl_steepness(end + 1, direction));
        sl_floats far =
            sl_lanes_max_floats(sl_steepness(end + 2, direction), sl_steepness(end + 3, direction));
        horizon = sl_lanes_max_floats(horizon, sl_lanes_max_floats(near, far));
    } while (end > first);
    return horizon;
}

/* Like sl_raise from column 0 up to n, but only as far as it takes to judge this target: a block is
 * skipped if in each lane it is clearly below the target, or the target is clearly hidden. */
SL_INLINE sl_floats sl_raise_past(const sl_survey *survey, int32_t n, float direction,
                                  sl_floats target)
{
    const sl_segment *segments = survey->segments;
    int32_t blocks = n / SL_COLUMN_BLOCK;
    sl_floats margin = 4 * sl_doubt(survey, target);
    sl_floats horizon =
        sl_raise((sl_floats){0} + SL_ABYSS, segments + (size_t)blocks * SL_COLUMN_BLOCK,
                 segments + n, direction);
    for (int32_t block = 0; block < blocks; block++, segments += SL_COLUMN_BLOCK) {
        if (sl_lanes_true((survey->caps[block] > target - margin) & (horizon <= target + margin))) {
            horizon = sl_raise(horizon, segments, segments + SL_COLUMN_BLOCK, direction);
        }
    }
    return horizon;
}

SL_INLINE void sl_cap_segment(sl_survey *survey, int32_t k, float direction)
{
    const sl_segment *segment = &survey->segments[k];
    sl_floats *cap = &survey->caps[(uint32_t)k / SL_COLUMN_BLOCK];
    *cap = sl_lanes_max_floats(*cap, sl_lanes_max_floats(sl_steepness(segment, direction),
                                                         sl_steepness(segment, survey->caps_end)));
}

/* Makes the caps hold from this direction for the width of one cell at the rim. */
SL_INLINE void sl_renew_caps(sl_survey *survey, float direction)
{
    survey->caps_end = direction + 1 / (float)survey->extent;
    survey->greatest_tilt = (sl_floats){0};
    for (int32_t block = 0; block <= survey->extent / SL_COLUMN_BLOCK; block++) {
        survey->caps[block] = (sl_floats){0} + SL_ABYSS;
    }
    for (int32_t k = 1; k <= survey->extent; k++) {
        sl_cap_segment(survey, k, direction);
        survey->greatest_tilt =
            sl_lanes_max_floats(survey->greatest_tilt, sl_size_of(survey->segments[k].tilt));
    }
}

/* Whether it is in range and, in some octant, may be on the grid. */
SL_INLINE bool sl_is_target(const sl_survey *survey, int32_t n, int32_t m)
{
    return n <= survey->extent && m <= survey->breadth && n * n + m * m <= survey->reach;
}

/* Judges the targets in the direction of `step`, and moves their columns to the next segment. */
SL_INLINE void sl_survey_direction(sl_survey *survey, sightline_cell step, bool capped)
{
    float direction = (float)step.y / (float)step.x;
    if (capped && direction > survey->caps_end) {
        sl_renew_caps(survey, direction);
    }
    sl_floats horizon = (sl_floats){0} + SL_ABYSS;
    int32_t n = step.x;
    int32_t m = step.y;
    do {
        sl_segment *segment = survey->segments + n;
        float scale = 1 / (float)n;
        sl_floats height = survey->ahead[n];
        sl_floats target = (height + (float)survey->target_height) * scale;
        horizon = capped ? sl_raise_past(survey, n, direction, target)
                         : sl_raise(horizon, segment - step.x, segment, direction);
        uint32_t hidden = sl_judge(survey, n, m, horizon, target);
        size_t cell = (size_t)n * survey->along + (size_t)m * survey->aside;
        size_t mirrored = (size_t)m * survey->along + (size_t)n * survey->aside;
        survey->sunk.cells[cell] = (uint8_t)hidden;
        if (SL_LANES == SL_OCTANTS) {
            survey->sunk.cells[mirrored] = (uint8_t)(hidden >> SL_QUADRANTS);
        }

        sl_floats ahead = __builtin_convertvector(
            sl_height_at(survey, cell + survey->aside, mirrored + survey->along), sl_floats);
        sl_floats tilt = ahead - height;
        survey->ahead[n] = ahead;
        *segment = (sl_segment){height * scale - tilt * direction, tilt};
        survey->greatest_tilt = sl_lanes_max_floats(survey->greatest_tilt, sl_size_of(tilt));
        if (capped) {
            sl_cap_segment(survey, n, direction);
        }
        n += step.x;
        m += step.y;
    } while (sl_is_target(survey, n, m));
}

SL_INLINE void sl_survey_octants(sl_survey survey, bool capped)
{
    for (int32_t k = -SL_COLUMN_TURN; k <= (capped ? survey.extent : 0); k++) {
        survey.segments[k] = (sl_segment){(sl_floats){0} + SL_ABYSS, {0}};
    }
    for (size_t k = 1; k <= (size_t)survey.extent; k++) {
        survey.ahead[k] = __builtin_convertvector(sl_height_of(&survey, k, 0), sl_floats);
    }
    for (sl_farey ways = sl_farey_first(survey.extent); ways.now.y <= ways.now.x;
         ways = sl_farey_next(ways, survey.extent)) {
        if (sl_is_target(&survey, ways.now.x, ways.now.y)) {
            sl_survey_direction(&survey, ways.now, capped);
        }
    }
}

static inline void sl_survey_ground(const sl_relief *relief)
{
    sl_survey survey = {
        .segments = (sl_segment *)relief->room + SL_COLUMN_TURN,
        .ahead = (sl_floats *)(relief->room + relief->layout.ahead),
        .caps = (sl_floats *)(relief->room + relief->layout.caps),
        .heights = relief->heights,
        .sunk = relief->sunk,
        .eye_level = relief->eye_level,
        .target_height = relief->target_height,
        .reach = relief->reach,
        .extent = relief->extent,
        .breadth = relief->breadth,
        .caps_end = -1,
    };
    for (int octant = 0; octant < SL_OCTANTS; octant += SL_LANES) {
        survey.along = octant == 0 ? survey.sunk.stride : 1;
        survey.aside = octant == 0 ? 1 : survey.sunk.stride;
        if (survey.extent < SL_CAPPED_EXTENT) {
            sl_survey_octants(survey, false);
        } else {
            sl_survey_octants(survey, true);
        }
    }
}

#endif
