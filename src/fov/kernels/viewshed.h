/* This kernel finds the cells that the ground hides, exactly as Franklin's R3 viewshed algorithm
 * does with one line for each cell. It works in floating point, with one octant in each element of
 * a vector.
 *
 * In an octant, column k is the cells k steps along the major axis, and the target (n, m) lies in
 * the direction m / n. The slope of a point is its height above the eye, divided by its column. The
 * horizon in a direction is the greatest slope of the ground in the columns so far. A target is
 * hidden if its slope is below the horizon of the columns before it.
 *
 * Between two cells of a column, the slope is linear in the direction, and its rate of change is
 * called the gradient. The directions are cut into equal sectors, so narrow that each holds at most
 * one cell of a column. Each sector keeps two straight lines, an upper and a lower bound on the
 * horizon. The kernel goes outward column by column, tests each target against the bounds, and then
 * raises them. The bounds stay close, and a target between them is tested exactly, in integers. */
#ifndef SL_FOV_KERNELS_VIEWSHED_H
#define SL_FOV_KERNELS_VIEWSHED_H

#include "fov/kernels/folded_heights.h"

#include <float.h>

/* This is below every real slope, and still far from overflow. */
static const float SL_MIN_SLOPE = -1e9F;

/* This bounds the rounding error between a line and a target near it, relative to the magnitudes of
 * the line's terms. In any rounding mode, at most 11 roundings act on a slope and 20 on a gradient.
 * Each bound is moved outward by that much. */
static const float SL_SLOPE_ERROR = 24 * FLT_EPSILON;

/* The unit of direction is the width of one sector. */
typedef struct sl_sector {
    sl_vec_f32 upper_first, upper_last; /* These are the upper bound's slopes at the two edges. */
    sl_vec_f32 lower_middle, lower_gradient; /* These are the lower bound's slope and gradient. */
} sl_sector;

_Static_assert(sizeof(sl_sector) <= SL_COLUMN_BYTES, "the scratch has that much for each sector");

typedef struct sl_viewshed {
    sl_sector *sectors; /* There are `extent` sectors, and one more that starts at the diagonal. */
    const uint16_t *heights;
    uint8_t *occluded;
    /* These strides, in cells, step to the next column and to the next cell of a column, for the
     * octant in element 0 of a vector. */
    size_t major_stride, minor_stride;
    int32_t eye_level, target_height, extent;
} sl_viewshed;

SL_INLINE sl_vec_f32 sl_abs_f32(sl_vec_f32 values)
{
    return (sl_vec_f32)((sl_vec_i32)values & INT32_MAX);
}

/* Returns one cell's height in each octant. Elements 0 to 3 read `cell` in the four quadrants. A
 * vector of 8 also reads `transposed`, the same cell of each quadrant's other octant. */
SL_INLINE sl_vec_i32 sl_height_above_eye(const sl_viewshed *viewshed, size_t cell,
                                         size_t transposed)
{
    return sl_vec_load_widened(viewshed->heights + cell * SL_QUADRANTS,
                               viewshed->heights + transposed * SL_QUADRANTS) -
           viewshed->eye_level;
}

/* Tests the line of sight exactly, in integers, whose sums stay below 2^29. Returns those bits of
 * `undecided` in whose octants the target (n, m) is hidden. */
SL_NOINLINE static uint32_t sl_hidden_exactly(const sl_viewshed *viewshed, int32_t n, int32_t m,
                                              uint32_t undecided)
{
    SL_ASSERT(m >= 0 && m <= n && n <= viewshed->extent);
    size_t major_stride = viewshed->major_stride;
    size_t minor_stride = viewshed->minor_stride;
    size_t cell = (size_t)n * major_stride + (size_t)m * minor_stride;
    size_t transposed = (size_t)m * major_stride + (size_t)n * minor_stride;
    sl_vec_i32 target = sl_height_above_eye(viewshed, cell, transposed) + viewshed->target_height;
    sl_vec_i32 line = target * n;
    sl_vec_i32 hidden = {0};
    /* The line passes remainder / n of the way from `inner` to `outer`. */
    for (int32_t k = n - 1, remainder = 0; k > 0; k--) {
        bool steps_inward = remainder < m;
        remainder += (steps_inward ? n : 0) - m;
        cell -= major_stride + (minor_stride & -(size_t)steps_inward);
        transposed -= minor_stride + (major_stride & -(size_t)steps_inward);
        line -= target;
        sl_vec_i32 inner = sl_height_above_eye(viewshed, cell, transposed);
        sl_vec_i32 outer =
            sl_height_above_eye(viewshed, cell + minor_stride, transposed + major_stride);
        hidden |= inner * n + (outer - inner) * remainder > line;
    }
    return sl_vec_mask(hidden) & undecided;
}

/* Merges one column's bounds into a sector. The line through the greater slope at each edge is
 * above both upper bounds. Either lower bound is valid, so the one that is higher in the middle is
 * kept. */
SL_INLINE void sl_raise_sector(sl_sector *sector, sl_sector column)
{
    sl_vec_i32 better = column.lower_middle > sector->lower_middle;
    *sector = (sl_sector){
        .upper_first = sl_vec_max_f32(column.upper_first, sector->upper_first),
        .upper_last = sl_vec_max_f32(column.upper_last, sector->upper_last),
        .lower_middle = sl_vec_max_f32(column.lower_middle, sector->lower_middle),
        .lower_gradient = sl_vec_select(better, column.lower_gradient, sector->lower_gradient),
    };
}

/* A column's slopes form a polyline over the directions, with a vertex at each cell. */
typedef struct sl_profile_vertex {
    sl_vec_f32 slope, gradient_before, gradient_after;
    sl_vec_f32 offset; /* This is the direction from the middle of its sector, from -0.5 to 0.5. */
    sl_vec_f32 error;  /* This bounds the rounding error of the lines through the vertex. */
} sl_profile_vertex;

/* Returns a column's bounds in the sector that holds a vertex. One bound is the chord from edge to
 * edge, and the other is parallel to it, through the vertex. */
SL_INLINE sl_sector sl_bounds_of(const sl_profile_vertex *vertex)
{
    sl_vec_f32 from_first = 0.5F + vertex->offset;
    sl_vec_f32 to_last = 0.5F - vertex->offset;
    sl_vec_f32 change_before = vertex->gradient_before * from_first;
    sl_vec_f32 change_after = vertex->gradient_after * to_last;
    sl_vec_f32 above_chord = change_before * to_last - change_after * from_first;
    sl_vec_f32 upper_shift = sl_vec_max_f32(above_chord, (sl_vec_f32){0});
    sl_vec_f32 upper = vertex->slope + (upper_shift + vertex->error);
    sl_vec_f32 lower = vertex->slope + (above_chord - upper_shift - vertex->error);
    return (sl_sector){upper - change_before, upper + change_after,
                       lower + (change_after - change_before) * 0.5F, change_after + change_before};
}

/* Raises the sectors that lie wholly between one vertex and the next, where the column is
 * straight. */
SL_INLINE void sl_raise_between_vertices(const sl_profile_vertex *vertex, sl_sector *sector,
                                         const sl_sector *end)
{
    sl_vec_f32 start =
        vertex->slope + (vertex->gradient_after * (0.5F - vertex->offset) + vertex->error);
    sl_vec_f32 drop = vertex->gradient_after * 0.5F + (vertex->error + vertex->error);
    sl_vec_f32 first = start;
    for (sl_vec_f32 width = (sl_vec_f32){0} + 1; sector < end; sector++, width += 1) {
        sl_vec_f32 last = start + vertex->gradient_after * width;
        sl_raise_sector(sector, (sl_sector){first, last, last - drop, vertex->gradient_after});
        first = last;
    }
}

/* Returns a bit for each octant in which (n, m) is hidden. `target` is the target's slope. */
SL_INLINE uint32_t sl_test_target(const sl_viewshed *viewshed, int32_t n, int32_t m,
                                  const sl_sector *sector, sl_vec_f32 offset, sl_vec_f32 target)
{
    sl_vec_f32 upper = sector->upper_first * (0.5F - offset) + sector->upper_last * (0.5F + offset);
    sl_vec_f32 lower = sector->lower_middle + sector->lower_gradient * offset;
    uint32_t hidden = sl_vec_mask(lower > target);
    uint32_t maybe_hidden = sl_vec_mask(upper > target);
    if (SL_UNLIKELY(maybe_hidden != hidden)) {
        hidden |= sl_hidden_exactly(viewshed, n, m, maybe_hidden & ~hidden);
    }
    return hidden;
}

/* Tests the targets from (n, 0) to (n, last), and raises the sectors that they span. */
SL_INLINE void sl_viewshed_column(const sl_viewshed *source, int32_t n, int32_t last)
{
    const sl_viewshed viewshed = *source;
    float reciprocal = 1 / (float)n;
    float sector_width = 1 / (float)viewshed.extent;
    float sectors_per_cell = (float)viewshed.extent * reciprocal;
    /* A line may touch the ground. Ground that really is above the line exceeds its slope by at
     * least 1 / n^2, so a slightly smaller margin decides ties without an exact test. */
    float tie_margin = reciprocal * reciprocal * 0.875F;
    /* Directions have 32 fraction bits. They are rounded up, so a cell never falls in an earlier
     * sector. */
    uint64_t direction_step = ((uint64_t)viewshed.extent << 32) / (uint32_t)n + 1;
    uint64_t direction = 0;
    sl_vec_u32 offset = (sl_vec_u32){0} + 0x80000000;
    size_t cell = (size_t)n * viewshed.major_stride;
    size_t transposed = (size_t)n * viewshed.minor_stride;
    sl_vec_f32 height =
        SL_CONVERT_VECTOR(sl_height_above_eye(&viewshed, cell, transposed), sl_vec_f32);
    sl_profile_vertex vertex = {0};
    for (int32_t m = 0; m <= last; m++) {
        sl_sector *sector = viewshed.sectors + (direction >> 32);
        SL_ASSERT(sector <= viewshed.sectors + viewshed.extent);
        vertex.offset = SL_CONVERT_VECTOR((sl_vec_i32)offset, sl_vec_f32) * 0x1p-32F;
        sl_vec_f32 target = (height + (float)viewshed.target_height) * reciprocal + tie_margin;
        uint32_t hidden = sl_test_target(source, n, m, sector, vertex.offset, target);
        viewshed.occluded[cell] = (uint8_t)hidden;
        if (SL_VEC_LENGTH == SL_OCTANTS) {
            viewshed.occluded[transposed] = (uint8_t)(hidden >> SL_QUADRANTS);
        }
        cell += viewshed.minor_stride;
        transposed += viewshed.major_stride;
        sl_vec_f32 next_height =
            SL_CONVERT_VECTOR(sl_height_above_eye(&viewshed, cell, transposed), sl_vec_f32);
        vertex.slope = height * reciprocal;
        vertex.gradient_before = vertex.gradient_after;
        vertex.gradient_after = (next_height - height) * sector_width;
        vertex.error = (sl_abs_f32(vertex.slope) + sl_abs_f32(vertex.gradient_before) +
                        sl_abs_f32(vertex.gradient_after) * sectors_per_cell) *
                       SL_SLOPE_ERROR;
        sl_raise_sector(sector, sl_bounds_of(&vertex));
        direction += direction_step;
        offset += (uint32_t)direction_step;
        if (m < last) {
            sl_raise_between_vertices(&vertex, sector + 1, viewshed.sectors + (direction >> 32));
        }
        height = next_height;
    }
}

/* Fills `folded->occluded`. With vectors of 4 elements, it takes two passes of four octants. */
SL_NOINLINE static void sl_viewshed_f32(const sl_folded_heights *folded)
{
    SL_ASSERT(folded->extent > 0);
    sl_viewshed viewshed = {
        .sectors = (sl_sector *)folded->workspace,
        .heights = folded->heights,
        .occluded = folded->occluded.cells,
        .eye_level = folded->eye_level,
        .target_height = folded->target_height,
        .extent = folded->extent,
    };
    sl_vec_f32 min_slope = (sl_vec_f32){0} + SL_MIN_SLOPE;
    for (int octant = 0; octant < SL_OCTANTS; octant += SL_VEC_LENGTH) {
        viewshed.major_stride = octant == 0 ? folded->occluded.stride : 1;
        viewshed.minor_stride = octant == 0 ? 1 : folded->occluded.stride;
        for (int32_t sector = 0; sector <= viewshed.extent; sector++) {
            viewshed.sectors[sector] = (sl_sector){min_slope, min_slope, min_slope, {0}};
        }
        for (int32_t n = 1; n <= viewshed.extent; n++) {
            int32_t in_range = sl_reach_radius(folded->reach - n * n);
            sl_viewshed_column(&viewshed, n,
                               sl_min_i32(sl_min_i32(n, folded->minor_extent), in_range));
        }
    }
}

#endif
