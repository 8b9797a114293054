/* Finds the cells of the window that are too high for one viewer, and those that are its blockers.
 * This applies the rules of sight_rules.h to 32 cells at a time. */
#ifndef SL_FOV_KERNELS_FIND_BLOCKERS_H
#define SL_FOV_KERNELS_FIND_BLOCKERS_H

#include "fov/kernels/window_rows.h"
#include "fov/scratch.h"
#include "fov/sight_rules.h"

/* Returns the address of the cell (dx, dy) in a value layer, or NULL if the layer does not
 * exist. */
SL_INLINE const uint16_t *sl_values_at_offset(const sl_view_ctx *view, sl_value_layer layer,
                                              int32_t dx, int32_t dy)
{
    const uint16_t *values = view->layers->values[layer];
    return values
               ? values + sl_value_index(view->layers, view->viewer->x + dx, view->viewer->y + dy)
               : NULL;
}

/* Writes, for each row of one strip, the cells above the ceiling. Returns the union of the rows. */
SL_INLINE uint32_t sl_rows_above(const uint16_t *heights, size_t width, size_t rows,
                                 uint16_t ceiling, uint32_t *words)
{
    uint32_t any = 0;
    SL_UNROLL(2)
    for (size_t row = 0; row < rows; row++) {
        words[row] = sl_mask_above(heights + row * width, NULL, ceiling);
        any |= words[row];
    }
    return any;
}

/* Returns a plane of the cells that are too high. It is empty if the window has none. */
static inline sl_plane sl_find_too_high(const sl_view_ctx *view, const sl_window *window,
                                        void *scratch)
{
    SL_ASSERT(view->ceiling < UINT16_MAX && view->layers->values[SL_VALUES_HEIGHT]);
    sl_plane too_high = sl_scratch_plane(scratch, window->radius, SL_PLANE_TOO_HIGH);
    size_t width = (size_t)view->layers->width;
    size_t rows = (size_t)window->north + (size_t)window->south + 1;
    uint16_t ceiling = (uint16_t)view->ceiling;
    uint32_t found = 0;
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        const uint16_t *heights = sl_values_at_offset(view, SL_VALUES_HEIGHT, left, -window->north);
        uint32_t *words = sl_plane_word(too_high, left, -window->north);
        found |= sl_rows_above(heights, width, rows, ceiling, words) &
                 sl_column_mask(left, -window->west, window->east);
    }
    return found ? too_high : (sl_plane){0};
}

/* Returns those of the low walls, among the 32 cells from (dx, dy), that the viewer sees over. */
static inline uint32_t sl_low_walls_seen_over(const sl_view_ctx *view, uint32_t low_walls,
                                              int32_t dx, int32_t dy)
{
    if (low_walls == 0 || view->eye_level == 0) {
        return 0;
    }
    const uint16_t *tops = sl_values_at_offset(view, SL_VALUES_WALL_TOP, dx, dy);
    const uint16_t *heights = sl_values_at_offset(view, SL_VALUES_HEIGHT, dx, dy);
    if (view->eye_level <= UINT16_MAX) {
        return low_walls & ~sl_mask_above(tops, heights, (uint16_t)(view->eye_level - 1));
    }
    /* The eye level does not fit the 16 bits that the vector comparison uses. */
    uint32_t seen_over = 0;
    for (uint32_t i = 0; i < 32; i++) {
        seen_over |= (uint32_t)(tops[i] + (heights ? heights[i] : 0) < view->eye_level) << i;
    }
    return low_walls & seen_over;
}

/* Returns those of the low walls, among the 32 cells from (dx, dy), that are too low to matter to
 * the sense. */
static inline uint32_t sl_low_walls_ignored(const sl_view_ctx *view, uint32_t low_walls, int32_t dx,
                                            int32_t dy)
{
    if (low_walls == 0 || view->min_wall_top == 0) {
        return 0;
    }
    const uint16_t *tops = sl_values_at_offset(view, SL_VALUES_WALL_TOP, dx, dy);
    return low_walls & ~sl_mask_above(tops, NULL, (uint16_t)(view->min_wall_top - 1));
}

typedef struct sl_blocker_planes {
    sl_plane walls, low_walls, blocked, too_high;
    /* These two can hide a blocking actor's cell from the viewer. */
    sl_plane brush;
    sl_occluded occluded;
} sl_blocker_planes;

/* Returns the cells that sl_is_blocked_by_other accepts, among the 32 from (dx, dy). */
static inline uint32_t sl_blocked_row(const sl_view_ctx *view, const sl_window *window,
                                      const sl_blocker_planes *planes, int32_t dx, int32_t dy)
{
    const sl_viewer *viewer = view->viewer;
    uint32_t blocked =
        sl_plane_row(planes->blocked, dx, dy) & sl_column_mask(dx, -window->west, window->east);
    if (viewer->blocks && viewer->y + dy >= viewer->body.y0 && viewer->y + dy <= viewer->body.y1) {
        blocked &= ~sl_column_mask(viewer->x + dx, viewer->body.x0, viewer->body.x1) |
                   sl_plane_row(sl_plane_of(view->layers, SL_BITS_BLOCKED_TWICE, viewer), dx, dy);
    }
    for (uint32_t rest = sl_has_low_blockers(view) ? blocked : 0; rest != 0; rest &= rest - 1) {
        int32_t x = viewer->x + dx + (int32_t)sl_lowest_bit(rest);
        int32_t y = viewer->y + dy;
        if (!sl_is_opaque_top(view, x, y, sl_top_of_others(view, x, y))) {
            blocked &= ~(rest & -rest);
        }
    }
    uint32_t may_be_hidden =
        planes->occluded.cells ? UINT32_MAX : sl_plane_row(planes->brush, dx, dy);
    for (uint32_t rest = blocked & may_be_hidden; rest != 0; rest &= rest - 1) {
        int32_t column = dx + (int32_t)sl_lowest_bit(rest);
        if (sl_is_occluded(planes->occluded, column, dy) ||
            sl_is_in_other_brush(view, viewer->x + column, viewer->y + dy)) {
            blocked &= ~(rest & -rest);
        }
    }
    return blocked;
}

/* Returns the blockers among the 32 cells from (dx, dy), by all the rules. */
static inline uint32_t sl_opaque_row(const sl_view_ctx *view, const sl_window *window,
                                     const sl_blocker_planes *planes, int32_t dx, int32_t dy)
{
    uint32_t low_walls = sl_plane_row(planes->low_walls, dx, dy);
    uint32_t too_low = sl_low_walls_seen_over(view, low_walls, dx, dy) |
                       sl_low_walls_ignored(view, low_walls, dx, dy);
    return (sl_plane_row(planes->walls, dx, dy) & ~too_low) |
           sl_blocked_row(view, window, planes, dx, dy) | sl_plane_row(planes->too_high, dx, dy);
}

/* Writes the blockers of one strip, whose row dy is strip[dy]. Most rows are just the union of the
 * planes. A row is computed again if it has a low wall, a part of the viewer's own body, or a
 * blocking actor that may be hidden or have a top. */
static inline void sl_merge_strip(const sl_view_ctx *view, const sl_window *window,
                                  const sl_blocker_planes *planes, int32_t left, uint32_t *strip)
{
    const sl_viewer *viewer = view->viewer;
    bool tests_every_blocker = planes->occluded.cells || sl_has_low_blockers(view);
    for (int32_t dy = -window->north; dy <= window->south; dy += SL_VEC_LENGTH) {
        sl_vec_u32 blocked = sl_plane_rows_or_zero(planes->blocked, left, dy);
        sl_vec_store(strip + dy, sl_plane_rows_or_zero(planes->walls, left, dy) | blocked |
                                     sl_plane_rows_or_zero(planes->too_high, left, dy));
        if (!planes->low_walls.origin && !planes->brush.origin && !tests_every_blocker &&
            !viewer->blocks) {
            continue;
        }
        if (!tests_every_blocker) {
            blocked &= sl_plane_rows_or_zero(planes->brush, left, dy);
        }
        sl_vec_i32 rows = sl_vec_iota(dy);
        sl_vec_i32 needs_rules =
            (sl_plane_rows_or_zero(planes->low_walls, left, dy) | blocked) != 0;
        if (viewer->blocks) {
            needs_rules |=
                (rows >= viewer->body.y0 - viewer->y) & (rows <= viewer->body.y1 - viewer->y);
        }
        for (uint32_t pending = sl_vec_mask(needs_rules & (rows <= window->south)); pending != 0;
             pending &= pending - 1) {
            int32_t row = dy + (int32_t)sl_lowest_bit(pending);
            strip[row] = sl_opaque_row(view, window, planes, left, row);
        }
    }
}

/* Returns a plane of the viewer's blockers. If one plane already holds them all, it is not
 * copied. */
SL_INLINE sl_plane sl_find_opaque(const sl_view_ctx *view, const sl_window *window,
                                  sl_plane too_high, sl_occluded occluded, void *scratch)
{
    const sl_layers *layers = view->layers;
    sl_plane walls = sl_plane_of(layers, SL_BITS_WALL, view->viewer);
    if (!layers->bits[SL_BITS_LOW_WALL] && !layers->bits[SL_BITS_BLOCKED] &&
        !(walls.origin && too_high.origin)) {
        return walls.origin ? walls : too_high;
    }
    sl_blocker_planes planes = {.walls = walls,
                                .low_walls = sl_plane_of(layers, SL_BITS_LOW_WALL, view->viewer),
                                .blocked = sl_plane_of(layers, SL_BITS_BLOCKED, view->viewer),
                                .too_high = too_high};
    if (planes.blocked.origin && !view->format_1_rules) {
        planes.brush = sl_plane_of(layers, SL_BITS_BRUSH, view->viewer);
        planes.occluded = occluded;
    }
    sl_plane opaque = sl_scratch_plane(scratch, window->radius, SL_PLANE_OPAQUE);
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        sl_merge_strip(view, window, &planes, left, sl_plane_word(opaque, left, 0));
    }
    return opaque;
}

#endif
