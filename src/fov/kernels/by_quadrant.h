/* Shadows, ground and wall faces at any radius, a quadrant at a time. */
#ifndef SL_FOV_KERNELS_BY_QUADRANT_H
#define SL_FOV_KERNELS_BY_QUADRANT_H

#include "fov/kernels/shadow_r32.h"
#include "fov/kernels/height_window.h"
#include "fov/kernels/shadow_sweep.h"
#include "fov/kernels/clip.h"
#include "fov/scratch.h"

/* The rows of the strip from column `left` that have a cell in range. */
SL_INLINE int32_t sl_strip_rows(const sl_quadrant *quadrant, int32_t left)
{
    return sl_min_i32(quadrant->rows, quadrant->half_widths[left] + 1);
}

/* Fills `opaque`, and returns whether it may hold a blocker. */
SL_INLINE bool sl_fold(sl_plane plane, uint32_t number, const sl_quadrant *quadrant)
{
    sl_words found = {0};
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        uint32_t *opaque = quadrant->opaque + sl_strip_start(quadrant, left);
        uint32_t columns = sl_columns(left, 0, quadrant->columns - 1);
        int32_t rows = sl_strip_rows(quadrant, left);
        int32_t dx = number & SL_WESTWARD ? -left - 31 : left;
        for (int32_t y = 0; y < rows; y += SL_LANES) {
            sl_words cells = number & SL_NORTHWARD
                                 ? sl_lanes_flip(sl_plane_rows(plane, dx, 1 - SL_LANES - y))
                                 : sl_plane_rows(plane, dx, y);
            cells = (number & SL_WESTWARD ? sl_lanes_mirror(cells) : cells) & columns;
            sl_lanes_store(opaque + y, cells);
            found |= cells;
        }
    }
    return sl_lanes_any(found);
}

SL_INLINE void sl_clear_all(const sl_quadrant *quadrant)
{
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        uint32_t *clear = quadrant->clear + sl_strip_start(quadrant, left);
        for (int32_t y = 0; y < quadrant->rows; y += SL_LANES) {
            sl_lanes_store(clear + y, ~(sl_words){0});
        }
    }
}

SL_INLINE void sl_take_out_sunk(const sl_sunk *sunk, uint32_t number, const sl_quadrant *quadrant)
{
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        uint32_t *clear = quadrant->clear + sl_strip_start(quadrant, left);
        int32_t rows = sl_strip_rows(quadrant, left);
        for (int32_t y = 0; y < rows; y++) {
            clear[y] &= ~sl_row_of_flags(sunk->cells + (size_t)y * sunk->stride + left, number);
        }
    }
}

/* Adds the lit faces to `clear`. They are blockers, so they light nothing in their turn. */
SL_INLINE void sl_light_faces(const sl_quadrant *quadrant)
{
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        uint32_t *clear = quadrant->clear + sl_strip_start(quadrant, left);
        const uint32_t *opaque = quadrant->opaque + sl_strip_start(quadrant, left);
        int32_t rows = sl_strip_rows(quadrant, left);
        sl_words before = {0};
        for (int32_t y = 0; y < rows; y += SL_LANES) {
            sl_words seen = sl_lanes_load(clear + y);
            sl_words walls = sl_lanes_load(opaque + y);
            sl_words light = (seen & ~walls) | (seen & ~walls) << 1;
            if (left > 0) {
                light |= (sl_lanes_load(clear + y - quadrant->stride) &
                          ~sl_lanes_load(opaque + y - quadrant->stride)) >>
                         31;
            }
            sl_lanes_store(clear + y, seen | (walls & (light | sl_lanes_shift_in(before, light))));
            before = light;
        }
    }
}

/* Copies `clear` to its place in a sheet whose strips start at the viewer. The upright axis is
 * left to the eastward quadrants. */
SL_INLINE void sl_unfold(const sl_quadrant *quadrant, uint32_t number, sl_plane seen)
{
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        const uint32_t *clear = quadrant->clear + sl_strip_start(quadrant, left);
        uint32_t *column = sl_plane_word(seen, number & SL_WESTWARD ? -left - 32 : left, 0);
        int32_t rows = sl_strip_rows(quadrant, left);
        for (int32_t y = 0; y < rows; y += SL_LANES) {
            sl_words cells = sl_lanes_load(clear + y);
            if (number & SL_WESTWARD) {
                cells =
                    sl_lanes_mirror(cells >> 1 | sl_lanes_load(clear + y + quadrant->stride) << 31);
            }
            if (number & SL_NORTHWARD) {
                sl_lanes_store(column + 1 - SL_LANES - y, sl_lanes_flip(cells));
            } else {
                sl_lanes_store(column + y, cells);
            }
        }
    }
}

/* What the steps above come to where there is no blocker. */
SL_NOINLINE static void sl_look_over_ground(const sl_window *window, sl_sunk sunk, void *scratch,
                                            uint32_t *words)
{
    sl_plane seen = sl_scratch_sheet(scratch, window->radius, SL_SHEET_SEEN);
    int32_t columns = sl_max_i32(window->west, window->east) + 1;
    ptrdiff_t rows = sl_max_i32(window->north, window->south) + 1;
    for (int32_t left = 0; left < columns; left += 32) {
        uint32_t *east = sl_plane_word(seen, left, 0);
        uint32_t *west = sl_plane_word(seen, -left - 32, 0);
        const uint8_t *cells = sunk.cells + left;
        for (ptrdiff_t y = 0; y < rows; y++, cells += sunk.stride) {
            uint32_t flags[] = {sl_row_of_flags(cells, 0), sl_row_of_flags(cells, SL_NORTHWARD),
                                sl_row_of_flags(cells + 1, SL_WESTWARD),
                                sl_row_of_flags(cells + 1, SL_NORTHWARD + SL_WESTWARD)};
            east[y] = flags[0];
            east[-y] = flags[1];
            west[y] = flags[2];
            west[-y] = flags[3];
        }
        for (ptrdiff_t y = 1 - rows; y < rows; y += SL_LANES) {
            sl_lanes_store(east + y, ~sl_lanes_load(east + y));
            sl_lanes_store(west + y, ~sl_lanes_mirror(sl_lanes_load(west + y)));
        }
    }
    sl_write_disc(*window, &seen, words);
}

/* Writes the cells that are seen. `opaque` is not empty; `sunk` is NULL if the ground hides
 * nothing.
 */
SL_NOINLINE static void sl_look_by_quadrants(const sl_far_shadows *tables, const sl_window *window,
                                             sl_plane opaque, const sl_sunk *sunk, void *scratch,
                                             uint32_t *words)
{
    int32_t radius = window->radius;
    sl_plane seen = sl_scratch_sheet(scratch, radius, SL_SHEET_SEEN);
    uint32_t *room = sl_scratch_quadrant(scratch, radius);
    bool by_masks = tables && window->reach <= SL_FAR_REACH;
    int32_t *half_widths = sl_scratch_half_widths(scratch, radius);
    for (int32_t y = 0; y <= radius; y += SL_LANES) {
        *(sl_ints *)(half_widths + y) = sl_disc_half_widths(window->reach, sl_lanes_counting(y));
    }
    if (!by_masks) {
        /* A sweep leaves out what lies past its last gap. */
        memset(sl_plane_word(seen, -radius - 1, 0) - seen.stride / 2, 0,
               ((size_t)radius / 32 + 1) * 2 * (size_t)seen.stride * sizeof(uint32_t));
    }
    sl_window cut = *window;
    cut.north = cut.south = 0;
    for (uint32_t number = 0; number < SL_QUADRANTS; number++) {
        sl_quadrant quadrant = {
            .opaque = room,
            .clear = room + sl_quadrant_words(radius),
            .stride = sl_quadrant_stride(radius),
            .columns = 1 + (number & SL_WESTWARD ? window->west : window->east),
            .rows = 1 + (number & SL_NORTHWARD ? window->north : window->south),
            .half_widths = half_widths,
        };
        bool shaded = sl_fold(opaque, number, &quadrant);
        if (!shaded) {
            sl_clear_all(&quadrant);
        } else if (by_masks) {
            sl_shade_by_masks(tables, &quadrant);
        } else {
            sl_sweep(&quadrant, sl_scratch_leads(scratch, radius),
                     sl_scratch_gaps(scratch, radius));
        }
        if (sunk) {
            sl_take_out_sunk(sunk, number, &quadrant);
        }
        if (shaded) {
            sl_light_faces(&quadrant);
        }
        sl_unfold(&quadrant, number, seen);
        int32_t *rows = number & SL_NORTHWARD ? &cut.north : &cut.south;
        *rows = sl_max_i32(*rows, quadrant.rows - 1);
    }
    sl_write_disc(cut, &seen, words);
}

#endif
