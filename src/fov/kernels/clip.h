/* Writes a footprint's words, clipped to the disc and the grid, and clears cells from them. */
#ifndef SL_FOV_KERNELS_CLIP_H
#define SL_FOV_KERNELS_CLIP_H

#include "fov/kernels/find_blockers.h"

/* Writes every word of the footprint: the cells that are in range, inside the grid and in `seen`,
 * which may be NULL for all. The last vector of a strip overlaps the start of the next strip, so
 * the rows are written from south to north. */
SL_INLINE void sl_write_disc(sl_window window, const sl_plane *seen, uint32_t *words)
{
    sl_plane plane = seen ? *seen : (sl_plane){0};
    const uint32_t *top_left = seen ? sl_plane_word(plane, -window.radius, -window.radius) : NULL;
    sl_vec_u32 shift = (sl_vec_u32){0} + (uint32_t)(plane.shift - window.radius) % 32;
    size_t count = sl_footprint_words((uint32_t)window.side);
    for (int32_t row = (window.side - 1) & -SL_VEC_LENGTH; row >= 0; row -= SL_VEC_LENGTH) {
        if (row + SL_VEC_LENGTH <= window.radius - window.north ||
            row > window.radius + window.south) {
            for (size_t at = (size_t)row; at < count; at += (size_t)window.side) {
                sl_vec_store(words + at, (sl_vec_u32){0});
            }
            continue;
        }
        sl_vec_i32 dy = sl_vec_iota(row - window.radius);
        sl_vec_i32 half_widths =
            sl_disc_half_widths(window.reach, dy) | (dy < -window.north) | (dy > window.south);
        sl_vec_i32 first = window.radius - sl_vec_min(half_widths, sl_vec_broadcast(window.west));
        sl_vec_i32 end = window.radius + 1 + sl_vec_min(half_widths, sl_vec_broadcast(window.east));
        size_t from = (size_t)row;
        for (size_t at = (size_t)row; at < count; at += (size_t)window.side) {
            sl_vec_u32 cells = sl_vec_bits_from(first) & ~sl_vec_bits_from(end);
            if (seen) {
                sl_vec_u32 west_word = sl_vec_load(top_left + from);
                from += (size_t)plane.stride;
                cells &= west_word >> shift | sl_vec_load(top_left + from) << 1 << (31 - shift);
            }
            sl_vec_store(words + at, cells);
            first -= 32;
            end -= 32;
        }
    }
}

/* Returns the window shrunk to the bounding box of the footprint `words`, as if the grid ended
 * there. */
static inline sl_window sl_shrink_window(sl_window window, const uint32_t *words)
{
    sightline_rect bounds = {0, 0, 0, 0};
    for (int32_t left = sl_window_first_strip(&window); left <= window.east; left += 32) {
        const uint32_t *rows = words + sl_window_word(&window, left, 0);
        for (int32_t dy = -window.north; dy <= window.south; dy += SL_VEC_LENGTH) {
            sl_vec_u32 cells =
                sl_vec_load(rows + dy) & (sl_vec_u32)(sl_vec_iota(dy) <= window.south);
            uint32_t rows_seen = sl_vec_mask(cells != 0);
            if (rows_seen == 0) {
                continue;
            }
            uint32_t columns = 0;
            for (size_t i = 0; i < SL_VEC_LENGTH; i++) {
                columns |= cells[i];
            }
            bounds =
                (sightline_rect){sl_min_i32(bounds.x0, left + (int32_t)sl_lowest_bit(columns)),
                                 sl_min_i32(bounds.y0, dy + (int32_t)sl_lowest_bit(rows_seen)),
                                 sl_max_i32(bounds.x1, left + (int32_t)sl_highest_bit(columns)),
                                 sl_max_i32(bounds.y1, dy + (int32_t)sl_highest_bit(rows_seen))};
        }
    }
    window.west = -bounds.x0;
    window.north = -bounds.y0;
    window.east = bounds.x1;
    window.south = bounds.y1;
    return window;
}

/* Clears the cells of `hidden` from the footprint. */
static inline void sl_clear_cells(const sl_window *source_window, sl_plane hidden, uint32_t *words)
{
    /* The copy stays in registers, whereas each store could change the original for all the
     * compiler knows. */
    sl_window window = *source_window;
    for (int32_t left = sl_window_first_strip(&window); left <= window.east; left += 32) {
        for (int32_t dy = -window.north; dy <= window.south; dy += SL_VEC_LENGTH) {
            uint32_t *rows = words + sl_window_word(&window, left, dy);
            sl_vec_u32 in_window = (sl_vec_u32)(sl_vec_iota(dy) <= window.south);
            sl_vec_store(rows, sl_vec_load(rows) & ~(sl_plane_rows(hidden, left, dy) & in_window));
        }
    }
}

/* Clears the brush of every region but the viewer's own. */
static inline void sl_clear_other_brush(const sl_view_ctx *view, const sl_window *window,
                                        uint32_t *words)
{
    SL_ASSERT(view->layers->values[SL_VALUES_BRUSH] != NULL);
    sl_plane brush = sl_plane_of(view->layers, SL_BITS_BRUSH, view->viewer);
    uint16_t own_region = *sl_values_at_offset(view, SL_VALUES_BRUSH, 0, 0);
    if (own_region == 0) {
        sl_clear_cells(window, brush, words);
        return;
    }
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        for (int32_t dy = -window->north; dy <= window->south; dy++) {
            const uint16_t *regions = sl_values_at_offset(view, SL_VALUES_BRUSH, left, dy);
            uint32_t same_region =
                sl_mask_above(regions, NULL, (uint16_t)(own_region - 1)) &
                ~(own_region < UINT16_MAX ? sl_mask_above(regions, NULL, own_region) : 0);
            words[sl_window_word(window, left, dy)] &= same_region | ~sl_plane_row(brush, left, dy);
        }
    }
}

#endif
