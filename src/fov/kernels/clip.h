/* Writing a footprint, and taking cells out of it. */
#ifndef SL_FOV_KERNELS_CLIP_H
#define SL_FOV_KERNELS_CLIP_H

#include "fov/kernels/opaque.h"

/* Writes the cells that are in range and on the grid and, unless it is NULL, in `seen`. A strip's
 * last vector runs on into the next strip, so the rows go from the bottom up. */
SL_INLINE void sl_write_disc(sl_window window, const sl_plane *seen, uint32_t *words)
{
    sl_plane plane = seen ? *seen : (sl_plane){0};
    const uint32_t *corner = seen ? sl_plane_word(plane, -window.radius, -window.radius) : NULL;
    sl_words shift = (sl_words){0} + (uint32_t)(plane.shift - window.radius) % 32;
    size_t count = sl_footprint_words((uint32_t)window.side);
    for (int32_t row = (window.side - 1) & -SL_LANES; row >= 0; row -= SL_LANES) {
        if (row + SL_LANES <= window.radius - window.north || row > window.radius + window.south) {
            for (size_t at = (size_t)row; at < count; at += (size_t)window.side) {
                sl_lanes_store(words + at, (sl_words){0});
            }
            continue;
        }
        sl_ints dy = sl_lanes_counting(row - window.radius);
        sl_ints half =
            sl_disc_half_widths(window.reach, dy) | (dy < -window.north) | (dy > window.south);
        sl_ints first = window.radius - sl_lanes_min(half, sl_lanes_of(window.west));
        sl_ints end = window.radius + 1 + sl_lanes_min(half, sl_lanes_of(window.east));
        size_t from = (size_t)row;
        for (size_t at = (size_t)row; at < count; at += (size_t)window.side) {
            sl_words cells = sl_lanes_bits_from(first) & ~sl_lanes_bits_from(end);
            if (seen) {
                sl_words left = sl_lanes_load(corner + from);
                from += (size_t)plane.stride;
                cells &= left >> shift | sl_lanes_load(corner + from) << 1 << (31 - shift);
            }
            sl_lanes_store(words + at, cells);
            first -= 32;
            end -= 32;
        }
    }
}

/* The window, narrowed to the rectangle around a footprint of it, as if the grid ended there. */
static inline sl_window sl_window_narrowed(sl_window window, const uint32_t *words)
{
    sightline_rect bounds = {0, 0, 0, 0};
    for (int32_t left = sl_window_first_strip(&window); left <= window.east; left += 32) {
        const uint32_t *rows = words + sl_window_word(&window, left, 0);
        for (int32_t dy = -window.north; dy <= window.south; dy += SL_LANES) {
            sl_words cells =
                sl_lanes_load(rows + dy) & (sl_words)(sl_lanes_counting(dy) <= window.south);
            uint32_t lanes = sl_lanes_true(cells != 0);
            if (lanes == 0) {
                continue;
            }
            uint32_t columns = 0;
            for (size_t lane = 0; lane < SL_LANES; lane++) {
                columns |= cells[lane];
            }
            bounds =
                (sightline_rect){sl_min_i32(bounds.x0, left + (int32_t)sl_lowest_bit(columns)),
                                 sl_min_i32(bounds.y0, dy + (int32_t)sl_lowest_bit(lanes)),
                                 sl_max_i32(bounds.x1, left + (int32_t)sl_highest_bit(columns)),
                                 sl_max_i32(bounds.y1, dy + (int32_t)sl_highest_bit(lanes))};
        }
    }
    window.west = -bounds.x0;
    window.north = -bounds.y0;
    window.east = bounds.x1;
    window.south = bounds.y1;
    return window;
}

static inline void sl_take_out(const sl_window *given, sl_plane hidden, uint32_t *words)
{
    sl_window window = *given;
    for (int32_t left = sl_window_first_strip(&window); left <= window.east; left += 32) {
        for (int32_t dy = -window.north; dy <= window.south; dy += SL_LANES) {
            uint32_t *rows = words + sl_window_word(&window, left, dy);
            sl_words within = (sl_words)(sl_lanes_counting(dy) <= window.south);
            sl_lanes_store(rows, sl_lanes_load(rows) & ~(sl_plane_rows(hidden, left, dy) & within));
        }
    }
}

static inline void sl_take_out_brush(const sl_gaze *gaze, const sl_window *window, uint32_t *words)
{
    sl_plane brush = sl_plane_of(gaze->layers, SL_BITS_BRUSH, gaze->viewer);
    uint16_t own = *sl_values_near(gaze, SL_VALUES_BRUSH, 0, 0);
    if (own == 0) {
        sl_take_out(window, brush, words);
        return;
    }
    for (int32_t left = sl_window_first_strip(window); left <= window->east; left += 32) {
        for (int32_t dy = -window->north; dy <= window->south; dy++) {
            const uint16_t *regions = sl_values_near(gaze, SL_VALUES_BRUSH, left, dy);
            uint32_t same = sl_row_above(regions, NULL, (uint16_t)(own - 1)) &
                            ~(own < UINT16_MAX ? sl_row_above(regions, NULL, own) : 0);
            words[sl_window_word(window, left, dy)] &= same | ~sl_plane_row(brush, left, dy);
        }
    }
}

#endif
