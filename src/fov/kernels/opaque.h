/* Which cells of the window are too high for one viewer, and which are blockers. */
#ifndef SL_FOV_KERNELS_OPAQUE_H
#define SL_FOV_KERNELS_OPAQUE_H

#include "fov/viewpoint.h"
#include "platform/simd.h"
#include "fov/scratch.h"

SL_INLINE const uint16_t *sl_values_near(const sl_gaze *gaze, sl_value_layer layer, int32_t dx,
                                         int32_t dy)
{
    const uint16_t *values = gaze->layers->values[layer];
    return values
               ? values + sl_value_index(gaze->layers, gaze->viewer->x + dx, gaze->viewer->y + dy)
               : NULL;
}

/* sl_row_above for the rows of one strip. Returns their union. */
SL_INLINE uint32_t sl_rows_above(const uint16_t *heights, size_t width, size_t rows,
                                 uint16_t ceiling, uint32_t *words)
{
    uint32_t any = 0;
    SL_UNROLL(2)
    for (size_t row = 0; row < rows; row++) {
        words[row] = sl_row_above(heights + row * width, NULL, ceiling);
        any |= words[row];
    }
    return any;
}

static inline sl_plane sl_find_too_high(const sl_gaze *gaze, const sl_window *window, void *scratch)
{
    sl_plane high = sl_scratch_sheet(scratch, window->radius, SL_SHEET_HIGH);
    size_t width = (size_t)gaze->layers->width;
    size_t rows = (size_t)window->north + (size_t)window->south + 1;
    uint16_t ceiling = (uint16_t)gaze->ceiling;
    uint32_t found = 0;
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        const uint16_t *heights = sl_values_near(gaze, SL_VALUES_HEIGHT, left, -window->north);
        uint32_t *words = sl_plane_word(high, left, -window->north);
        found |= sl_rows_above(heights, width, rows, ceiling, words) &
                 sl_columns(left, -window->west, window->east);
    }
    return found ? high : (sl_plane){0};
}

/* Of the low walls among 32 cells, those that the viewer sees over. */
static inline uint32_t sl_overlooked(const sl_gaze *gaze, uint32_t low, int32_t dx, int32_t dy)
{
    if (low == 0 || gaze->eye_level == 0) {
        return 0;
    }
    const uint16_t *tops = sl_values_near(gaze, SL_VALUES_TOP, dx, dy);
    const uint16_t *heights = sl_values_near(gaze, SL_VALUES_HEIGHT, dx, dy);
    if (gaze->eye_level <= UINT16_MAX) {
        return low & ~sl_row_above(tops, heights, (uint16_t)(gaze->eye_level - 1));
    }
    uint32_t overlooked = 0;
    for (uint32_t i = 0; i < 32; i++) {
        overlooked |= (uint32_t)(tops[i] + (heights ? heights[i] : 0) < gaze->eye_level) << i;
    }
    return low & overlooked;
}

/* The planes that make up a viewer's blockers. */
typedef struct sl_obstacles {
    sl_plane walls, low, blocked, high;
} sl_obstacles;

/* One word of blockers, by all the rules. */
static inline uint32_t sl_opaque_row(const sl_gaze *gaze, const sl_obstacles *from, int32_t dx,
                                     int32_t dy)
{
    const sl_viewer *viewer = gaze->viewer;
    uint32_t blocked = sl_plane_row(from->blocked, dx, dy);
    if (viewer->blocks && viewer->y + dy >= viewer->body.y0 && viewer->y + dy <= viewer->body.y1) {
        blocked &= ~sl_columns(viewer->x + dx, viewer->body.x0, viewer->body.x1) |
                   sl_plane_row(sl_plane_of(gaze->layers, SL_BITS_CROWDED, viewer), dx, dy);
    }
    uint32_t overlooked = sl_overlooked(gaze, sl_plane_row(from->low, dx, dy), dx, dy);
    return (sl_plane_row(from->walls, dx, dy) & ~overlooked) | blocked |
           sl_plane_row(from->high, dx, dy);
}

SL_INLINE sl_words sl_rows_or_none(sl_plane plane, int32_t dx, int32_t dy)
{
    return plane.middle ? sl_plane_rows(plane, dx, dy) : (sl_words){0};
}

/* Most rows are a plain union. Those with a low wall or the viewer's own body are done again. */
static inline void sl_unite_strip(const sl_gaze *gaze, const sl_window *window,
                                  const sl_obstacles *from, int32_t left, uint32_t *column)
{
    const sl_viewer *viewer = gaze->viewer;
    for (int32_t dy = -window->north; dy <= window->south; dy += SL_LANES) {
        sl_lanes_store(column + dy, sl_rows_or_none(from->walls, left, dy) |
                                        sl_rows_or_none(from->blocked, left, dy) |
                                        sl_rows_or_none(from->high, left, dy));
        if (from->low.middle == NULL && !viewer->blocks) {
            continue;
        }
        sl_ints rows = sl_lanes_counting(dy);
        sl_ints special = sl_rows_or_none(from->low, left, dy) != 0;
        if (viewer->blocks) {
            special |=
                (rows >= viewer->body.y0 - viewer->y) & (rows <= viewer->body.y1 - viewer->y);
        }
        for (uint32_t lanes = sl_lanes_true(special & (rows <= window->south)); lanes != 0;
             lanes &= lanes - 1) {
            int32_t row = dy + (int32_t)sl_lowest_bit(lanes);
            column[row] = sl_opaque_row(gaze, from, left, row);
        }
    }
}

/* Where one plane holds all the blockers, it is used as it lies. */
SL_INLINE sl_plane sl_find_opaque(const sl_gaze *gaze, const sl_window *window, sl_plane high,
                                  void *scratch)
{
    const sl_layers *layers = gaze->layers;
    sl_plane walls = sl_plane_of(layers, SL_BITS_WALL, gaze->viewer);
    if (!layers->bits[SL_BITS_LOW_WALL] && !layers->bits[SL_BITS_BLOCKED] &&
        !(walls.middle && high.middle)) {
        return walls.middle ? walls : high;
    }
    sl_obstacles from = {walls, sl_plane_of(layers, SL_BITS_LOW_WALL, gaze->viewer),
                         sl_plane_of(layers, SL_BITS_BLOCKED, gaze->viewer), high};
    sl_plane opaque = sl_scratch_sheet(scratch, window->radius, SL_SHEET_OPAQUE);
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        sl_unite_strip(gaze, window, &from, left, sl_plane_word(opaque, left, 0));
    }
    return opaque;
}

#endif
