/* Symmetric shadowcasting by masks, for radii up to 32.
 *
 * A quadrant (quadrant.h) has one word for each row. Its shadow is the union of one precomputed
 * mask (shadow_tables.h) for each caster. A caster is a blocker or a closed corner whose shadow is
 * not already inside its neighbours' shadows, so the inside of a thick wall costs nothing. */
#ifndef SL_FOV_KERNELS_SHADOW_R32_H
#define SL_FOV_KERNELS_SHADOW_R32_H

#include "fov/kernels/window_rows.h"
#include "fov/quadrant.h"
#include "fov/shadow_tables.h"

enum { SL_R32_VECTORS = SL_R32_SIDE / SL_VEC_LENGTH };

/* Adds the masks of `cells` to the vectors of `shadow` from `first` up to `end`. Bit y of `pairs`
 * is set if row y or y + 1 has a cell. Rows go in pairs because the end of each inner loop is hard
 * to predict. */
SL_INLINE void sl_r32_add_row_pairs(const uint32_t (*masks)[SL_R32_SIDE], const sl_vec_u32 *cells,
                                    uint32_t pairs, size_t first, size_t end, sl_vec_u32 *shadow)
{
    for (; pairs != 0; pairs &= pairs - 1) {
        size_t y = sl_lowest_bit(pairs);
        const uint32_t *rows = (const uint32_t *)cells + y;
        const uint32_t(*of_pair)[SL_R32_SIDE] = masks + y * SL_R32_SIDE;
        uint64_t bits = rows[0] | (uint64_t)rows[1] << 32;
        do {
            const sl_vec_u32 *mask = (const sl_vec_u32 *)of_pair[sl_lowest_bit(bits)];
            SL_UNROLL(8)
            for (size_t v = first; v < end; v++) {
                shadow[v] |= mask[v];
            }
            bits &= bits - 1;
        } while (bits != 0);
    }
}

/* Adds the mask of each of the `cells` to `shadow`. */
SL_INLINE void sl_r32_add_masks(const uint32_t (*masks)[SL_R32_SIDE], const sl_vec_u32 *cells,
                                size_t vector_count, sl_vec_u32 *shadow)
{
    SL_ASSERT(vector_count <= SL_R32_VECTORS);
    uint32_t rows = 0;
    SL_UNROLL(8)
    for (size_t v = 0; v < vector_count; v++) {
        rows |= sl_vec_mask(cells[v] != 0) << (v * SL_VEC_LENGTH);
    }
    uint32_t pairs = (rows | rows >> 1) & 0x55555555;
    if (vector_count < SL_R32_VECTORS) {
        sl_r32_add_row_pairs(masks, cells, pairs, 0, vector_count, shadow);
        return;
    }
    /* A caster in row 16 or later hides nothing in the rows before, so it needs only the second
     * cache line of its mask. */
    sl_r32_add_row_pairs(masks, cells, pairs & 0xFFFF, 0, vector_count, shadow);
    sl_r32_add_row_pairs(masks, cells, pairs & ~0xFFFFU, vector_count / 2, vector_count, shadow);
}

/* Finds the casters. A line enters a cell from one of its three nearer neighbours. So a blocker
 * adds no shadow if all three are blockers, or if the two at its sides are and the corner between
 * them is not a casting corner. A closed corner adds no shadow if a blocker lies just before it or,
 * off the diagonal, just after it. */
SL_INLINE void sl_r32_find_casters(const sl_r32_masks *tables, const sl_vec_u32 *opaque,
                                   size_t vector_count, sl_vec_u32 *cells, sl_vec_u32 *corners)
{
    sl_vec_u32 previous = {0};
    SL_UNROLL(8)
    for (size_t v = 0; v < vector_count; v++) {
        sl_vec_i32 y = sl_vec_iota((int32_t)v * SL_VEC_LENGTH);
        sl_vec_u32 axis = (sl_vec_u32)(y == 0);
        sl_vec_u32 here = opaque[v] & ~(axis & 1);
        sl_vec_u32 previous_row = sl_vec_shift_in(previous, here);
        sl_vec_u32 diagonal = sl_vec_bits_from(y) & ~sl_vec_bits_from(y + 1);
        sl_vec_u32 open_corner =
            ~(previous_row << 1) & sl_vec_load(tables->casting_corners + v * SL_VEC_LENGTH);
        cells[v] = here & (open_corner | ~((here << 1 | 1) & (previous_row | axis)));
        corners[v] = here << 1 & previous_row & open_corner & (~here | diagonal);
        previous = here;
    }
}

SL_INLINE void sl_r32_cast(const sl_r32_masks *tables, const sl_quadrant *quadrant,
                           size_t vector_count)
{
    sl_vec_u32 in_range[SL_R32_VECTORS];
    sl_vec_u32 cells[SL_R32_VECTORS];
    sl_vec_u32 corners[SL_R32_VECTORS];
    sl_vec_u32 shadow[SL_R32_VECTORS] = {{0}};
    uint32_t columns = sl_column_mask(0, 0, quadrant->columns - 1);
    SL_UNROLL(8)
    for (size_t v = 0; v < vector_count; v++) {
        sl_vec_i32 y = sl_vec_iota((int32_t)v * SL_VEC_LENGTH);
        /* The elements past the last row hold any number, so the addition is unsigned to avoid
         * overflow. */
        sl_vec_u32 end = (sl_vec_u32)sl_vec_load(quadrant->half_widths + v * SL_VEC_LENGTH) + 1;
        in_range[v] = sl_vec_load(quadrant->opaque + v * SL_VEC_LENGTH) &
                      ~sl_vec_bits_from((sl_vec_i32)end) & columns &
                      (sl_vec_u32)(y < quadrant->rows);
    }
    sl_r32_find_casters(tables, in_range, vector_count, cells, corners);
    sl_r32_add_masks(tables->of_cell, cells, vector_count, shadow);
    sl_r32_add_masks(tables->of_corner, corners, vector_count, shadow);
    SL_UNROLL(8)
    for (size_t v = 0; v < vector_count; v++) {
        sl_vec_store(quadrant->clear + v * SL_VEC_LENGTH, ~shadow[v]);
    }
}

/* Fills the quadrant's `clear` from its `opaque`. Each branch unrolls for a constant number of
 * rows. */
static inline void sl_shadowcast_r32(const sl_r32_masks *tables, const sl_quadrant *quadrant)
{
    SL_ASSERT(quadrant->half_widths[0] <= SL_R32_SIDE);
    if (quadrant->rows <= 16) {
        sl_r32_cast(tables, quadrant, 16 / SL_VEC_LENGTH);
    } else if (quadrant->rows <= 24) {
        sl_r32_cast(tables, quadrant, 24 / SL_VEC_LENGTH);
    } else {
        sl_r32_cast(tables, quadrant, SL_R32_VECTORS);
    }
    if (quadrant->half_widths[0] == SL_R32_SIDE) {
        /* At radius 32, each axis has one cell past the tables. The line to it is clear if the cell
         * before it is clear and no blocker. */
        uint32_t *clear = quadrant->clear;
        const uint32_t *opaque = quadrant->opaque;
        sl_vec_u32 zero = {0};
        sl_vec_store(clear + quadrant->stride, zero + ((clear[0] & ~opaque[0]) >> 31));
        sl_vec_store(clear + SL_R32_SIDE, zero + (clear[31] & ~opaque[31]));
    }
}

#endif
