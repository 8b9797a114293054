/* Shadows within SL_FAR_REACH, as the union of one mask for each blocker that matters. */
#ifndef SL_FOV_KERNELS_SHADOW_R32_H
#define SL_FOV_KERNELS_SHADOW_R32_H

#include "platform/simd.h"
#include "fov/quadrant.h"
#include "fov/shadow_tables.h"

enum { SL_MASK_VECTORS = SL_FAR_SIDE / SL_LANES };

/* Adds the masks of the cells in some pairs of rows to the vectors from `first` up to `end`. Pairs,
 * since the end of each inner loop is hard to predict. */
SL_INLINE void sl_add_pairs(const uint32_t (*masks)[SL_FAR_SIDE], const sl_words *cells,
                            uint32_t pairs, size_t first, size_t end, sl_words *shadow)
{
    for (; pairs != 0; pairs &= pairs - 1) {
        size_t y = sl_lowest_bit(pairs);
        const uint32_t *rows = (const uint32_t *)cells + y;
        const uint32_t(*of_pair)[SL_FAR_SIDE] = masks + y * SL_FAR_SIDE;
        uint64_t bits = rows[0] | (uint64_t)rows[1] << 32;
        do {
            const sl_words *mask = (const sl_words *)of_pair[sl_lowest_bit(bits)];
            SL_UNROLL(8)
            for (size_t v = first; v < end; v++) {
                shadow[v] |= mask[v];
            }
            bits &= bits - 1;
        } while (bits != 0);
    }
}

/* Adds the masks of `cells` to the first `vectors` of `shadow`. */
SL_INLINE void sl_add_masks(const uint32_t (*masks)[SL_FAR_SIDE], const sl_words *cells,
                            size_t vectors, sl_words *shadow)
{
    uint32_t rows = 0;
    SL_UNROLL(8)
    for (size_t v = 0; v < vectors; v++) {
        rows |= sl_lanes_true(cells[v] != 0) << (v * SL_LANES);
    }
    uint32_t pairs = (rows | rows >> 1) & 0x55555555;
    if (vectors < SL_MASK_VECTORS) {
        sl_add_pairs(masks, cells, pairs, 0, vectors, shadow);
        return;
    }
    /* The later rows need only the second cache line of their masks. */
    sl_add_pairs(masks, cells, pairs & 0xFFFF, 0, vectors, shadow);
    sl_add_pairs(masks, cells, pairs & ~0xFFFFU, vectors / 2, vectors, shadow);
}

/* A line enters a cell from one of its three nearer neighbours. So a blocker adds no shadow if all
 * three are blockers, or the two at its sides are and no line to a cell takes the corner between.
 * A closed corner adds none if a blocker lies just before it or, off the diagonal, just after. */
SL_INLINE void sl_find_casters(const sl_far_shadows *tables, const sl_words *opaque, size_t vectors,
                               sl_words *cells, sl_words *corners)
{
    sl_words before = {0};
    SL_UNROLL(8)
    for (size_t v = 0; v < vectors; v++) {
        sl_ints y = sl_lanes_counting((int32_t)v * SL_LANES);
        sl_words axis = (sl_words)(y == 0);
        sl_words here = opaque[v] & ~(axis & 1);
        sl_words above = sl_lanes_shift_in(before, here);
        sl_words diagonal = sl_lanes_bits_from(y) & ~sl_lanes_bits_from(y + 1);
        sl_words entered = ~(above << 1) & sl_lanes_load(tables->hiding_corners + v * SL_LANES);
        cells[v] = here & (entered | ~((here << 1 | 1) & (above | axis)));
        corners[v] = here << 1 & above & entered & (~here | diagonal);
        before = here;
    }
}

SL_INLINE void sl_shade_vectors(const sl_far_shadows *tables, const sl_quadrant *quadrant,
                                size_t vectors)
{
    sl_words in_range[SL_MASK_VECTORS];
    sl_words cells[SL_MASK_VECTORS];
    sl_words corners[SL_MASK_VECTORS];
    sl_words shadow[SL_MASK_VECTORS] = {{0}};
    uint32_t columns = sl_columns(0, 0, quadrant->columns - 1);
    SL_UNROLL(8)
    for (size_t v = 0; v < vectors; v++) {
        sl_ints y = sl_lanes_counting((int32_t)v * SL_LANES);
        /* Lanes past the last row hold any number, so the sum is unsigned. */
        sl_words end = (sl_words)sl_lanes_load(quadrant->half_widths + v * SL_LANES) + 1;
        in_range[v] = sl_lanes_load(quadrant->opaque + v * SL_LANES) &
                      ~sl_lanes_bits_from((sl_ints)end) & columns & (sl_words)(y < quadrant->rows);
    }
    sl_find_casters(tables, in_range, vectors, cells, corners);
    sl_add_masks(tables->of_cell, cells, vectors, shadow);
    sl_add_masks(tables->of_corner, corners, vectors, shadow);
    SL_UNROLL(8)
    for (size_t v = 0; v < vectors; v++) {
        sl_lanes_store(quadrant->clear + v * SL_LANES, ~shadow[v]);
    }
}

/* Fills `clear` from `opaque`. */
static inline void sl_shade_by_masks(const sl_far_shadows *tables, const sl_quadrant *quadrant)
{
    if (quadrant->rows <= 16) {
        sl_shade_vectors(tables, quadrant, 16 / SL_LANES);
    } else if (quadrant->rows <= 24) {
        sl_shade_vectors(tables, quadrant, 24 / SL_LANES);
    } else {
        sl_shade_vectors(tables, quadrant, SL_MASK_VECTORS);
    }
    if (quadrant->half_widths[0] == SL_FAR_SIDE) {
        /* The disc then ends in one cell of each axis just past the tables. */
        uint32_t *clear = quadrant->clear;
        const uint32_t *opaque = quadrant->opaque;
        sl_words none = {0};
        sl_lanes_store(clear + quadrant->stride, none + ((clear[0] & ~opaque[0]) >> 31));
        sl_lanes_store(clear + SL_FAR_SIDE, none + (clear[31] & ~opaque[31]));
    }
}

#endif
