/* Symmetric shadowcasting by table lookup, for radii below 16.
 *
 * A quadrant (quadrant.h) is 16 x 16 bits in 8 words: word y holds row y in its low half and
 * row y + 8 in its high half. Each nibble, which is four cells of a row, selects the joint shadow
 * of its blockers from a table (shadow_tables.h). The lookups do not branch on the cells, so the
 * cost hardly depends on the map. Closed corners are rare, and are handled one at a time. */
#ifndef SL_FOV_KERNELS_SHADOW_R16_H
#define SL_FOV_KERNELS_SHADOW_R16_H

#include "fov/kernels/window_rows.h"
#include "fov/quadrant.h"
#include "fov/shadow_tables.h"

enum { SL_R16_VECTORS = SL_R16_WORDS / SL_VEC_LENGTH };

typedef struct sl_r16_bitmap {
    sl_vec_u32 words[SL_R16_VECTORS];
} sl_r16_bitmap;

/* Moves every cell from (x, y) to (x + 1, y). */
SL_INLINE sl_vec_u32 sl_r16_shift_x(sl_vec_u32 cells)
{
    return (sl_vec_u32)((sl_vec_u16)cells + (sl_vec_u16)cells);
}

/* Moves every cell from (x, y) to (x, y + 1), and returns vector `v` of the result. */
SL_INLINE sl_vec_u32 sl_r16_shift_y(const sl_r16_bitmap *rows, size_t v)
{
    sl_vec_u32 previous = v > 0 ? rows->words[v - 1] : rows->words[SL_R16_VECTORS - 1] << 16;
    return sl_vec_shift_in(previous, rows->words[v]);
}

/* Adds the cells of a table's entry to a bitmap. */
SL_INLINE void sl_r16_add(sl_r16_bitmap *shadow, const void *entry)
{
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_R16_VECTORS; v++) {
        shadow->words[v] |= ((const sl_vec_u32 *)entry)[v];
    }
}

/* Fills vector `v` of a pair of quadrants, eastward and westward, with the blockers inside
 * `disc`. */
SL_INLINE void sl_r16_fold(sl_plane plane, bool northward, size_t v, sl_vec_u32 disc,
                           sl_r16_bitmap *pair)
{
    int32_t y = (int32_t)v * SL_VEC_LENGTH;
    sl_vec_u32 near_rows = sl_plane_rows(plane, -15, northward ? 1 - SL_VEC_LENGTH - y : y);
    sl_vec_u32 far_rows = sl_plane_rows(plane, -15, northward ? 1 - SL_VEC_LENGTH - y - 8 : y + 8);
    sl_vec_u32 east = sl_vec_join_halves(near_rows >> 15, far_rows << 1);
    sl_vec_u32 west = sl_vec_reverse_bits(sl_vec_join_halves(far_rows, near_rows << 16));
    pair[0].words[v] = (northward ? sl_vec_reverse(east) : east) & disc;
    pair[SL_WESTWARD].words[v] = (northward ? sl_vec_reverse(west) : west) & disc;
}

/* Joins a pair of quadrants into 16 rows of a footprint, in which the viewer's column is bit
 * `radius`. */
SL_INLINE void sl_r16_unfold(const sl_r16_bitmap *pair, int32_t radius, sl_vec_u32 *rows)
{
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_R16_VECTORS; v++) {
        sl_vec_u32 east = pair[0].words[v];
        sl_vec_u32 west = sl_vec_reverse_bits(pair[SL_WESTWARD].words[v]);
        rows[v] = sl_vec_join_halves(west >> 16, east << 16 >> 1) >> (15 - radius);
        rows[SL_R16_VECTORS + v] = sl_vec_join_halves(west, east >> 1) >> (15 - radius);
    }
}

SL_INLINE void sl_r16_cell_shadows(const sl_r16_tables *tables, const sl_r16_bitmap *opaque,
                                   int32_t reach, sl_r16_bitmap *shadows)
{
    /* Each byte is 16 times the set of one nibble's blockers. That is the offset of its shadow in
     * the table, in units of 16 bits. */
    sl_r16_bitmap sets[SL_QUADRANTS][2];
    SL_UNROLL(8)
    for (size_t i = 0; i < (size_t)SL_QUADRANTS * SL_R16_VECTORS; i++) {
        size_t q = i / SL_R16_VECTORS;
        size_t v = i % SL_R16_VECTORS;
        sets[q][0].words[v] = opaque[q].words[v] << 4 & 0xF0F0F0F0;
        sets[q][1].words[v] = opaque[q].words[v] & 0xF0F0F0F0;
    }
    size_t count = tables->nibble_count[reach];
    SL_UNROLL(4)
    for (size_t i = 0; i < count; i++) {
        const uint16_t *of_nibble = (const uint16_t *)tables->of_nibble[i];
        size_t nibble = tables->nibbles[i];
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            sl_r16_add(&shadows[q], of_nibble + ((const uint8_t *)sets[q])[nibble]);
        }
    }
}

/* Returns the closed corners that change the result, which are few. A corner with a blocker just
 * before it adds no shadow. A corner with a blocker just after it can hide only that blocker, which
 * is a lit face anyway. The exception is corner (1, 1) when the viewer's own cell is a blocker,
 * since that cell casts no shadow and lights no face. */
SL_INLINE sl_vec_u32 sl_r16_closed_corners(const sl_r16_tables *tables, const sl_r16_bitmap *opaque,
                                           size_t v)
{
    const sl_vec_u32 viewer_corner = {0, v == 0 ? 2 : 0};
    sl_vec_u32 here = opaque->words[v];
    sl_vec_u32 previous_row = sl_r16_shift_y(opaque, v);
    sl_vec_u32 previous_diagonal = sl_r16_shift_x(previous_row);
    return sl_r16_shift_x(here) & previous_row &
           ((viewer_corner & previous_diagonal) | ~(here | previous_diagonal)) &
           sl_vec_load(tables->casting_corners + v * SL_VEC_LENGTH);
}

SL_INLINE void sl_r16_corner_shadows(const sl_r16_tables *tables, const sl_r16_bitmap *opaque,
                                     sl_r16_bitmap *shadow)
{
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_R16_VECTORS; v++) {
        sl_vec_u32 corners = sl_r16_closed_corners(tables, opaque, v);
        for (uint32_t pending = sl_vec_mask(corners != 0); pending != 0; pending &= pending - 1) {
            uint32_t element = sl_lowest_bit(pending);
            for (uint32_t bits = corners[element]; bits != 0; bits &= bits - 1) {
                sl_r16_add(shadow,
                           tables->of_corner[v * SL_VEC_LENGTH + element][sl_lowest_bit(bits)]);
            }
        }
    }
}

/* Removes the shadow from `seen`, and adds the lit wall faces. */
SL_INLINE void sl_r16_apply_shadow(const sl_r16_bitmap *opaque, const sl_r16_bitmap *shadow,
                                   sl_r16_bitmap *seen)
{
    sl_r16_bitmap light;
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_R16_VECTORS; v++) {
        sl_vec_u32 seen_floor = ~(shadow->words[v] | opaque->words[v]);
        light.words[v] = seen_floor | sl_r16_shift_x(seen_floor);
    }
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_R16_VECTORS; v++) {
        sl_vec_u32 faces = opaque->words[v] & (light.words[v] | sl_r16_shift_y(&light, v));
        seen->words[v] = (seen->words[v] & ~shadow->words[v]) | faces;
    }
}

SL_INLINE void sl_r16_cast(const sl_r16_tables *tables, const sl_r16_bitmap *opaque, int32_t reach,
                           sl_r16_bitmap *seen)
{
    sl_r16_bitmap shadows[SL_QUADRANTS] = {0};
    sl_vec_u32 corners = {0};
    SL_UNROLL(8)
    for (size_t i = 0; i < (size_t)SL_QUADRANTS * SL_R16_VECTORS; i++) {
        corners |= sl_r16_closed_corners(tables, &opaque[i / SL_R16_VECTORS], i % SL_R16_VECTORS);
    }
    if (sl_vec_any(corners)) {
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            sl_r16_corner_shadows(tables, &opaque[q], &shadows[q]);
        }
    }
    sl_r16_cell_shadows(tables, opaque, reach, shadows);
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        sl_r16_apply_shadow(&opaque[q], &shadows[q], &seen[q]);
    }
}

/* Writes the footprint from north to south. What a store writes past its last row is overwritten by
 * the next store, or falls in the padding. */
SL_INLINE void sl_r16_write(const sl_r16_bitmap *seen, int32_t radius, uint32_t *words)
{
    sl_vec_u32 rows[2 * SL_R16_VECTORS];
    sl_r16_unfold(seen + SL_NORTHWARD, radius, rows);
    SL_UNROLL(4)
    for (int32_t y = SL_R16_SIDE - SL_VEC_LENGTH; y >= 0; y -= SL_VEC_LENGTH) {
        if (radius - y >= SL_VEC_LENGTH - 1) {
            sl_vec_store(words + radius - y - (SL_VEC_LENGTH - 1),
                         sl_vec_reverse(rows[y / SL_VEC_LENGTH]));
        } else if (radius >= y) {
            sl_vec_store(words, sl_vec_reverse_from(rows[y / SL_VEC_LENGTH], radius - y));
        }
    }
    sl_r16_unfold(seen, radius, rows);
    SL_UNROLL(4)
    for (int32_t y = 0; y < SL_R16_SIDE; y += SL_VEC_LENGTH) {
        if (radius >= y) {
            sl_vec_store(words + radius + y, rows[y / SL_VEC_LENGTH]);
        }
    }
}

/* Writes the cells in range to which the line is clear, and the lit wall faces. `plane` holds the
 * blockers. The result is not clipped to the grid. */
SL_INLINE void sl_shadowcast_r16(const sl_r16_tables *tables, sl_plane plane, int32_t reach,
                                 uint32_t *words)
{
    SL_ASSERT(reach >= 0 && reach <= SL_R16_REACH);
    sl_r16_bitmap disc = {0};
    sl_r16_add(&disc, tables->discs[reach]);
    sl_r16_bitmap opaque[SL_QUADRANTS];
    sl_vec_u32 found = {0};
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_R16_VECTORS; v++) {
        sl_r16_fold(plane, false, v, disc.words[v], opaque);
        sl_r16_fold(plane, true, v, disc.words[v], opaque + SL_NORTHWARD);
        found |= opaque[0].words[v] | opaque[1].words[v] | opaque[2].words[v] | opaque[3].words[v];
    }
    sl_r16_bitmap seen[SL_QUADRANTS] = {disc, disc, disc, disc};
    if (sl_vec_any(found)) {
        sl_r16_cast(tables, opaque, reach, seen);
    }
    sl_r16_write(seen, tables->radii[reach], words);
}

#endif
