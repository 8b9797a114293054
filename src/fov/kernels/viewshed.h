/* The cells that the ground hides, with one octant in each lane.
 *
 * In an octant, column k is the cells k steps along the longer axis, and the target (n, m) lies in
 * direction m / n. The steepness of a point is its height above the eye, divided by its column. A
 * target is hidden if, in its direction, the ground of an earlier column is steeper than it.
 *
 * The directions are cut into equal sectors, so narrow that each holds at most one cell of a
 * column. Between two cells, steepness is linear in the direction. Each sector therefore keeps two
 * straight lines, one above and one below the horizon of the columns so far, and they stay close.
 * A target that falls between them is settled by the rule itself. */
#ifndef SL_FOV_KERNELS_VIEWSHED_H
#define SL_FOV_KERNELS_VIEWSHED_H

#include "fov/kernels/height_window.h"

#include <float.h>

/* Below any steepness, and still far from overflow. */
static const float SL_ABYSS = -1e9F;

/* In any mode, rounding moves a line against a target near it by less than this, times the sizes of
 * the terms that make the line: at most 11 roundings act on a steepness and 20 on a tilt. Each line
 * is moved outward by that much. */
static const float SL_ROUNDING = 24 * FLT_EPSILON;

/* Directions are counted in sectors. */
typedef struct sl_sector {
    sl_floats first, last;  /* the upper line, at both edges */
    sl_floats middle, tilt; /* the lower line */
} sl_sector;

_Static_assert(sizeof(sl_sector) <= SL_COLUMN_BYTES, "a sector has the room of a column");

typedef struct sl_survey {
    sl_sector *sectors; /* `extent` of them, and one that starts at the diagonal */
    const uint16_t *heights;
    uint8_t *sunk;
    size_t along, aside; /* the cells from one column to the next in lane 0, and within one */
    int32_t eye_level, target_height, extent;
} sl_survey;

SL_INLINE sl_floats sl_size_of(sl_floats values)
{
    return (sl_floats)((sl_ints)values & INT32_MAX);
}

/* Above the eye. With 8 lanes, the last four are the other halves of the same quadrants. */
SL_INLINE sl_ints sl_height_at(const sl_survey *survey, size_t cell, size_t mirrored)
{
    return sl_lanes_widen(survey->heights + cell * SL_QUADRANTS,
                          survey->heights + mirrored * SL_QUADRANTS) -
           survey->eye_level;
}

/* The rule itself, as a bit for each lane that is `in_doubt`. Its sums are below 2^29. */
SL_NOINLINE static uint32_t sl_hidden_exactly(const sl_survey *survey, int32_t n, int32_t m,
                                              uint32_t in_doubt)
{
    size_t along = survey->along;
    size_t aside = survey->aside;
    size_t cell = (size_t)n * along + (size_t)m * aside;
    size_t mirrored = (size_t)m * along + (size_t)n * aside;
    sl_ints target = sl_height_at(survey, cell, mirrored) + survey->target_height;
    sl_ints line = target * n;
    sl_ints hidden = {0};
    for (int32_t k = n - 1, f = 0; k > 0; k--) {
        bool inward = f < m;
        f += (inward ? n : 0) - m;
        cell -= along + (aside & -(size_t)inward);
        mirrored -= aside + (along & -(size_t)inward);
        line -= target;
        sl_ints inner = sl_height_at(survey, cell, mirrored);
        sl_ints outer = sl_height_at(survey, cell + aside, mirrored + along);
        hidden |= inner * n + (outer - inner) * f > line;
    }
    return sl_lanes_true(hidden) & in_doubt;
}

/* The line through the greater edges is above both upper lines. Either lower line would do. */
SL_INLINE void sl_raise_sector(sl_sector *sector, sl_sector column)
{
    sl_ints better = column.middle > sector->middle;
    *sector = (sl_sector){
        .first = sl_lanes_max_floats(column.first, sector->first),
        .last = sl_lanes_max_floats(column.last, sector->last),
        .middle = sl_lanes_max_floats(column.middle, sector->middle),
        .tilt = sl_lanes_choose(better, column.tilt, sector->tilt),
    };
}

/* One cell of a column, where the ground bends from one tilt to another. */
typedef struct sl_bend {
    sl_floats steepness, before, after;
    sl_floats offset; /* from the middle of its sector */
    sl_floats error;
} sl_bend;

/* One line is the chord from edge to edge. The other runs beside it, through the cell. */
SL_INLINE sl_sector sl_bounds_of(const sl_bend *bend)
{
    sl_floats from_first = 0.5F + bend->offset;
    sl_floats to_last = 0.5F - bend->offset;
    sl_floats down = bend->before * from_first;
    sl_floats up = bend->after * to_last;
    sl_floats bulge = down * to_last - up * from_first;
    sl_floats above = sl_lanes_max_floats(bulge, (sl_floats){0});
    sl_floats upper = bend->steepness + (above + bend->error);
    sl_floats lower = bend->steepness + (bulge - above - bend->error);
    return (sl_sector){upper - down, upper + up, lower + (up - down) * 0.5F, up + down};
}

/* Raises the sectors that lie wholly between a bend and the next. */
SL_INLINE void sl_raise_slope(const sl_bend *bend, sl_sector *sector, const sl_sector *end)
{
    sl_floats start = bend->steepness + (bend->after * (0.5F - bend->offset) + bend->error);
    sl_floats drop = bend->after * 0.5F + (bend->error + bend->error);
    sl_floats first = start;
    for (sl_floats width = (sl_floats){0} + 1; sector < end; sector++, width += 1) {
        sl_floats last = start + bend->after * width;
        sl_raise_sector(sector, (sl_sector){first, last, last - drop, bend->after});
        first = last;
    }
}

/* The lanes in which (n, m) is hidden. */
SL_INLINE uint32_t sl_judge(const sl_survey *survey, int32_t n, int32_t m, const sl_sector *sector,
                            sl_floats offset, sl_floats target)
{
    sl_floats upper = sector->first * (0.5F - offset) + sector->last * (0.5F + offset);
    sl_floats lower = sector->middle + sector->tilt * (offset);
    uint32_t hidden = sl_lanes_true(lower > target);
    uint32_t perhaps = sl_lanes_true(upper > target);
    if (SL_UNLIKELY(perhaps != hidden)) {
        hidden |= sl_hidden_exactly(survey, n, m, perhaps & ~hidden);
    }
    return hidden;
}

/* Judges the targets of column n up to (n, last), and raises the sectors as far as that one's. */
SL_INLINE void sl_survey_column(const sl_survey *given, int32_t n, int32_t last)
{
    const sl_survey survey = *given;
    float share = 1 / (float)n;
    float sector_width = 1 / (float)survey.extent;
    float span = (float)survey.extent * share; /* the sectors from one cell to the next */
    /* A true excess over a target is a multiple of 1 / (n * k), so this much settles ties. */
    float leeway = share * share * 0.875F;
    /* Directions have 32 bits of fraction. Rounded up, they never fall in an earlier sector. */
    uint64_t stride = ((uint64_t)survey.extent << 32) / (uint32_t)n + 1;
    uint64_t direction = 0;
    sl_words offset = (sl_words){0} + 0x80000000;
    size_t cell = (size_t)n * survey.along;
    size_t mirrored = (size_t)n * survey.aside;
    sl_floats height = SL_CONVERT_VECTOR(sl_height_at(&survey, cell, mirrored), sl_floats);
    sl_bend bend = {0};
    for (int32_t m = 0; m <= last; m++) {
        sl_sector *sector = survey.sectors + (direction >> 32);
        bend.offset = SL_CONVERT_VECTOR((sl_ints)offset, sl_floats) * 0x1p-32F;
        sl_floats target = (height + (float)survey.target_height) * share + leeway;
        uint32_t hidden = sl_judge(given, n, m, sector, bend.offset, target);
        survey.sunk[cell] = (uint8_t)hidden;
        if (SL_LANES == SL_OCTANTS) {
            survey.sunk[mirrored] = (uint8_t)(hidden >> SL_QUADRANTS);
        }
        cell += survey.aside;
        mirrored += survey.along;
        sl_floats ahead = SL_CONVERT_VECTOR(sl_height_at(&survey, cell, mirrored), sl_floats);
        bend.steepness = height * share;
        bend.before = bend.after;
        bend.after = (ahead - height) * sector_width;
        bend.error =
            (sl_size_of(bend.steepness) + sl_size_of(bend.before) + sl_size_of(bend.after) * span) *
            SL_ROUNDING;
        sl_raise_sector(sector, sl_bounds_of(&bend));
        direction += stride;
        offset += (uint32_t)stride;
        if (m < last) {
            sl_raise_slope(&bend, sector + 1, survey.sectors + (direction >> 32));
        }
        height = ahead;
    }
}

SL_NOINLINE static void sl_survey_ground(const sl_relief *relief)
{
    sl_survey survey = {
        .sectors = (sl_sector *)relief->room,
        .heights = relief->heights,
        .sunk = relief->sunk.cells,
        .eye_level = relief->eye_level,
        .target_height = relief->target_height,
        .extent = relief->extent,
    };
    sl_floats abyss = (sl_floats){0} + SL_ABYSS;
    for (int octant = 0; octant < SL_OCTANTS; octant += SL_LANES) {
        survey.along = octant == 0 ? relief->sunk.stride : 1;
        survey.aside = octant == 0 ? 1 : relief->sunk.stride;
        for (int32_t sector = 0; sector <= survey.extent; sector++) {
            survey.sectors[sector] = (sl_sector){abyss, abyss, abyss, {0}};
        }
        for (int32_t n = 1; n <= survey.extent; n++) {
            int32_t in_range = sl_reach_radius(relief->reach - n * n);
            sl_survey_column(&survey, n, sl_min_i32(sl_min_i32(n, relief->breadth), in_range));
        }
    }
}

#endif
