/* This kernel computes a footprint of any radius. For each quadrant (quadrant.h) it folds the
 * blockers, casts their shadows, removes what the ground hides, adds the lit wall faces, and
 * unfolds the result into a plane of the whole window. */
#ifndef SL_FOV_KERNELS_BY_QUADRANT_H
#define SL_FOV_KERNELS_BY_QUADRANT_H

#include "fov/kernels/clip.h"
#include "fov/kernels/folded_heights.h"
#include "fov/kernels/shadow_r32.h"
#include "fov/kernels/shadow_sweep.h"
#include "fov/scratch.h"

/* Returns how many rows have a cell in range in the strip that starts at column `left`. */
SL_INLINE int32_t sl_strip_rows(const sl_quadrant *quadrant, int32_t left)
{
    return sl_min_i32(quadrant->rows, quadrant->half_widths[left] + 1);
}

/* Fills the quadrant's `opaque` from the plane. Returns false only if it has no blocker. */
SL_INLINE bool sl_fold_blockers(sl_plane plane, uint32_t quadrant_index,
                                const sl_quadrant *quadrant)
{
    sl_vec_u32 found = {0};
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        uint32_t *opaque = quadrant->opaque + sl_strip_start(quadrant, left);
        uint32_t columns = sl_column_mask(left, 0, quadrant->columns - 1);
        int32_t rows = sl_strip_rows(quadrant, left);
        int32_t dx = quadrant_index & SL_WESTWARD ? -left - 31 : left;
        for (int32_t y = 0; y < rows; y += SL_VEC_LENGTH) {
            sl_vec_u32 cells = quadrant_index & SL_NORTHWARD
                                   ? sl_vec_reverse(sl_plane_rows(plane, dx, 1 - SL_VEC_LENGTH - y))
                                   : sl_plane_rows(plane, dx, y);
            cells = (quadrant_index & SL_WESTWARD ? sl_vec_reverse_bits(cells) : cells) & columns;
            sl_vec_store(opaque + y, cells);
            found |= cells;
        }
    }
    return sl_vec_any(found);
}

SL_INLINE void sl_mark_all_clear(const sl_quadrant *quadrant)
{
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        uint32_t *clear = quadrant->clear + sl_strip_start(quadrant, left);
        for (int32_t y = 0; y < quadrant->rows; y += SL_VEC_LENGTH) {
            sl_vec_store(clear + y, ~(sl_vec_u32){0});
        }
    }
}

SL_INLINE void sl_remove_occluded(const sl_occluded *occluded, uint32_t quadrant_index,
                                  const sl_quadrant *quadrant)
{
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        uint32_t *clear = quadrant->clear + sl_strip_start(quadrant, left);
        int32_t rows = sl_strip_rows(quadrant, left);
        for (int32_t y = 0; y < rows; y++) {
            clear[y] &= ~sl_mask_of_flag(occluded->cells + (size_t)y * occluded->stride + left,
                                         quadrant_index);
        }
    }
}

/* Adds the lit wall faces to `clear`. A clear cell that is no blocker lights the three cells beyond
 * it. A face is itself a blocker, so it lights nothing, and the update can be done in place. */
SL_INLINE void sl_light_faces(const sl_quadrant *quadrant)
{
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        uint32_t *clear = quadrant->clear + sl_strip_start(quadrant, left);
        const uint32_t *opaque = quadrant->opaque + sl_strip_start(quadrant, left);
        int32_t rows = sl_strip_rows(quadrant, left);
        sl_vec_u32 previous_light = {0};
        for (int32_t y = 0; y < rows; y += SL_VEC_LENGTH) {
            sl_vec_u32 seen = sl_vec_load(clear + y);
            sl_vec_u32 walls = sl_vec_load(opaque + y);
            sl_vec_u32 light = (seen & ~walls) | (seen & ~walls) << 1;
            if (left > 0) {
                light |= (sl_vec_load(clear + y - quadrant->stride) &
                          ~sl_vec_load(opaque + y - quadrant->stride)) >>
                         31;
            }
            sl_vec_store(clear + y,
                         seen | (walls & (light | sl_vec_shift_in(previous_light, light))));
            previous_light = light;
        }
    }
}

/* Copies `clear` to its place in a plane whose strips start at the viewer's column. The westward
 * quadrants leave that column to the eastward ones. */
SL_INLINE void sl_unfold_quadrant(const sl_quadrant *quadrant, uint32_t quadrant_index,
                                  sl_plane seen)
{
    for (int32_t left = 0; left < quadrant->columns; left += 32) {
        const uint32_t *clear = quadrant->clear + sl_strip_start(quadrant, left);
        uint32_t *column = sl_plane_word(seen, quadrant_index & SL_WESTWARD ? -left - 32 : left, 0);
        int32_t rows = sl_strip_rows(quadrant, left);
        for (int32_t y = 0; y < rows; y += SL_VEC_LENGTH) {
            sl_vec_u32 cells = sl_vec_load(clear + y);
            if (quadrant_index & SL_WESTWARD) {
                cells = sl_vec_reverse_bits(cells >> 1 | sl_vec_load(clear + y + quadrant->stride)
                                                             << 31);
            }
            if (quadrant_index & SL_NORTHWARD) {
                sl_vec_store(column + 1 - SL_VEC_LENGTH - y, sl_vec_reverse(cells));
            } else {
                sl_vec_store(column + y, cells);
            }
        }
    }
}

/* Writes the footprint where there is no blocker, so that only the ground hides cells. */
SL_NOINLINE static void sl_write_unoccluded(const sl_window *window, sl_occluded occluded,
                                            void *scratch, uint32_t *words)
{
    sl_plane seen = sl_scratch_plane(scratch, window->radius, SL_PLANE_SEEN);
    int32_t columns = sl_max_i32(window->west, window->east) + 1;
    ptrdiff_t rows = sl_max_i32(window->north, window->south) + 1;
    for (int32_t left = 0; left < columns; left += 32) {
        uint32_t *east = sl_plane_word(seen, left, 0);
        uint32_t *west = sl_plane_word(seen, -left - 32, 0);
        const uint8_t *cells = occluded.cells + left;
        for (ptrdiff_t y = 0; y < rows; y++, cells += occluded.stride) {
            uint32_t flags[] = {sl_mask_of_flag(cells, 0), sl_mask_of_flag(cells, SL_NORTHWARD),
                                sl_mask_of_flag(cells + 1, SL_WESTWARD),
                                sl_mask_of_flag(cells + 1, SL_NORTHWARD + SL_WESTWARD)};
            east[y] = flags[0];
            east[-y] = flags[1];
            west[y] = flags[2];
            west[-y] = flags[3];
        }
        for (ptrdiff_t y = 1 - rows; y < rows; y += SL_VEC_LENGTH) {
            sl_vec_store(east + y, ~sl_vec_load(east + y));
            sl_vec_store(west + y, ~sl_vec_reverse_bits(sl_vec_load(west + y)));
        }
    }
    sl_write_disc(*window, &seen, words);
}

/* Writes the footprint, clipped to the disc and the grid. `occluded` is NULL if the ground hides
 * nothing. If `tables` is NULL, the sweep is used at every radius. */
SL_NOINLINE static void sl_shadowcast_quadrants(const sl_r32_masks *tables, const sl_window *window,
                                                sl_plane opaque, const sl_occluded *occluded,
                                                void *scratch, uint32_t *words)
{
    SL_ASSERT(opaque.origin != NULL);
    int32_t radius = window->radius;
    sl_plane seen = sl_scratch_plane(scratch, radius, SL_PLANE_SEEN);
    uint32_t *bitmaps = sl_scratch_quadrant(scratch, radius);
    bool use_masks = tables && window->reach <= SL_R32_REACH;
    int32_t *half_widths = sl_scratch_half_widths(scratch, radius);
    for (int32_t y = 0; y <= radius; y += SL_VEC_LENGTH) {
        *(sl_vec_i32 *)(half_widths + y) = sl_disc_half_widths(window->reach, sl_vec_iota(y));
    }
    if (!use_masks) {
        /* The sweep shrinks a quadrant to the part that is not wholly in shadow, so the rest must
         * be zero already. */
        memset(sl_plane_word(seen, -radius - 1, 0) - seen.stride / 2, 0,
               ((size_t)radius / 32 + 1) * 2 * (size_t)seen.stride * sizeof(uint32_t));
    }
    sl_window seen_window = *window;
    seen_window.north = seen_window.south = 0;
    for (uint32_t quadrant_index = 0; quadrant_index < SL_QUADRANTS; quadrant_index++) {
        sl_quadrant quadrant = {
            .opaque = bitmaps,
            .clear = bitmaps + sl_quadrant_words(radius),
            .stride = sl_quadrant_stride(radius),
            .columns = 1 + (quadrant_index & SL_WESTWARD ? window->west : window->east),
            .rows = 1 + (quadrant_index & SL_NORTHWARD ? window->north : window->south),
            .half_widths = half_widths,
        };
        bool has_blockers = sl_fold_blockers(opaque, quadrant_index, &quadrant);
        if (!has_blockers) {
            sl_mark_all_clear(&quadrant);
        } else if (use_masks) {
            sl_shadowcast_r32(tables, &quadrant);
        } else {
            sl_shadowcast_sweep(&quadrant, sl_scratch_gap_stack(scratch, radius),
                                sl_scratch_gaps(scratch, radius));
        }
        if (occluded) {
            sl_remove_occluded(occluded, quadrant_index, &quadrant);
        }
        if (has_blockers) {
            sl_light_faces(&quadrant);
        }
        sl_unfold_quadrant(&quadrant, quadrant_index, seen);
        int32_t *rows = quadrant_index & SL_NORTHWARD ? &seen_window.north : &seen_window.south;
        *rows = sl_max_i32(*rows, quadrant.rows - 1);
    }
    sl_write_disc(seen_window, &seen, words);
}

#endif
