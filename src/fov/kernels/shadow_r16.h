/* Shadows and faces within SL_NEAR_REACH, where a quadrant is 8 words: word y has row y in its low
 * half and row y + 8 in its high half. The shadows are looked up four cells at a time, with no
 * branch on what the cells hold. */
#ifndef SL_FOV_KERNELS_SHADOW_R16_H
#define SL_FOV_KERNELS_SHADOW_R16_H

#include "platform/simd.h"
#include "fov/quadrant.h"
#include "fov/shadow_tables.h"

enum { SL_NEAR_VECTORS = SL_NEAR_WORDS / SL_LANES };

typedef struct sl_quarter {
    sl_words words[SL_NEAR_VECTORS];
} sl_quarter;

/* Each cell takes the bit of the one before it in its row. */
SL_INLINE sl_words sl_near_beside(sl_words cells)
{
    return (sl_words)((sl_halves)cells + (sl_halves)cells);
}

/* One vector of a quarter in which each row takes the bits of the row before it. */
SL_INLINE sl_words sl_near_above(const sl_quarter *rows, size_t v)
{
    sl_words before = v > 0 ? rows->words[v - 1] : rows->words[SL_NEAR_VECTORS - 1] << 16;
    return sl_lanes_shift_in(before, rows->words[v]);
}

SL_INLINE void sl_near_add(sl_quarter *shadow, const void *entry)
{
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_NEAR_VECTORS; v++) {
        shadow->words[v] |= ((const sl_words *)entry)[v];
    }
}

/* Fills in one vector of the eastward and the westward quadrant, as far as they are in `disc`. */
SL_INLINE void sl_fold_near(sl_plane plane, bool northward, size_t v, sl_words disc,
                            sl_quarter *pair)
{
    int32_t y = (int32_t)v * SL_LANES;
    sl_words inner = sl_plane_rows(plane, -15, northward ? 1 - SL_LANES - y : y);
    sl_words outer = sl_plane_rows(plane, -15, northward ? 1 - SL_LANES - y - 8 : y + 8);
    sl_words east = sl_lanes_halves(inner >> 15, outer << 1);
    sl_words west = sl_lanes_mirror(sl_lanes_halves(outer, inner << 16));
    pair[0].words[v] = (northward ? sl_lanes_flip(east) : east) & disc;
    pair[SL_WESTWARD].words[v] = (northward ? sl_lanes_flip(west) : west) & disc;
}

/* The reverse, for rows that have the viewer at bit `radius`. */
SL_INLINE void sl_unfold_near(const sl_quarter *pair, int32_t radius, sl_words *rows)
{
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_NEAR_VECTORS; v++) {
        sl_words east = pair[0].words[v];
        sl_words west = sl_lanes_mirror(pair[SL_WESTWARD].words[v]);
        rows[v] = sl_lanes_halves(west >> 16, east << 16 >> 1) >> (15 - radius);
        rows[SL_NEAR_VECTORS + v] = sl_lanes_halves(west, east >> 1) >> (15 - radius);
    }
}

SL_INLINE void sl_near_cell_shadows(const sl_near_shadows *tables, const sl_quarter *opaque,
                                    int32_t reach, sl_quarter *shadows)
{
    /* For each nibble, 16 times the set of its cells. */
    sl_quarter sets[SL_QUADRANTS][2];
    SL_UNROLL(8)
    for (size_t i = 0; i < (size_t)SL_QUADRANTS * SL_NEAR_VECTORS; i++) {
        size_t q = i / SL_NEAR_VECTORS;
        size_t v = i % SL_NEAR_VECTORS;
        sets[q][0].words[v] = opaque[q].words[v] << 4 & 0xF0F0F0F0;
        sets[q][1].words[v] = opaque[q].words[v] & 0xF0F0F0F0;
    }
    size_t count = tables->nibbles_within[reach];
    SL_UNROLL(4)
    for (size_t i = 0; i < count; i++) {
        const uint16_t *of_nibble = (const uint16_t *)tables->of_nibble[i];
        size_t nibble = tables->nibbles[i];
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            sl_near_add(&shadows[q], of_nibble + ((const uint8_t *)sets[q])[nibble]);
        }
    }
}

/* Few closed corners matter. One with a blocker just before it adds nothing. One with a blocker
 * just after it can hide only that blocker, which is a lit face all the same, unless the cell
 * before the corner is the viewer's and a blocker too. */
SL_INLINE sl_words sl_near_corners(const sl_near_shadows *tables, const sl_quarter *opaque,
                                   size_t v)
{
    const sl_words first = {0, v == 0 ? 2 : 0};
    sl_words here = opaque->words[v];
    sl_words above = sl_near_above(opaque, v);
    sl_words before = sl_near_beside(above);
    return sl_near_beside(here) & above & ((first & before) | ~(here | before)) &
           sl_lanes_load(tables->hiding_corners + v * SL_LANES);
}

SL_INLINE void sl_near_corner_shadows(const sl_near_shadows *tables, const sl_quarter *opaque,
                                      sl_quarter *shadow)
{
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_NEAR_VECTORS; v++) {
        sl_words corners = sl_near_corners(tables, opaque, v);
        for (uint32_t lanes = sl_lanes_true(corners != 0); lanes != 0; lanes &= lanes - 1) {
            uint32_t lane = sl_lowest_bit(lanes);
            for (uint32_t bits = corners[lane]; bits != 0; bits &= bits - 1) {
                sl_near_add(shadow, tables->of_corner[v * SL_LANES + lane][sl_lowest_bit(bits)]);
            }
        }
    }
}

/* Takes out of `seen` what is in shadow and no lit face. */
SL_INLINE void sl_near_light(const sl_quarter *opaque, const sl_quarter *shadow, sl_quarter *seen)
{
    sl_quarter light;
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_NEAR_VECTORS; v++) {
        sl_words ground = ~(shadow->words[v] | opaque->words[v]);
        light.words[v] = ground | sl_near_beside(ground);
    }
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_NEAR_VECTORS; v++) {
        sl_words faces = opaque->words[v] & (light.words[v] | sl_near_above(&light, v));
        seen->words[v] = (seen->words[v] & ~shadow->words[v]) | faces;
    }
}

SL_INLINE void sl_near_shade(const sl_near_shadows *tables, const sl_quarter *opaque, int32_t reach,
                             sl_quarter *seen)
{
    sl_quarter shadows[SL_QUADRANTS] = {0};
    sl_words corners = {0};
    SL_UNROLL(8)
    for (size_t i = 0; i < (size_t)SL_QUADRANTS * SL_NEAR_VECTORS; i++) {
        corners |= sl_near_corners(tables, &opaque[i / SL_NEAR_VECTORS], i % SL_NEAR_VECTORS);
    }
    if (sl_lanes_any(corners)) {
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            sl_near_corner_shadows(tables, &opaque[q], &shadows[q]);
        }
    }
    sl_near_cell_shadows(tables, opaque, reach, shadows);
    SL_UNROLL(4)
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        sl_near_light(&opaque[q], &shadows[q], &seen[q]);
    }
}

/* From the top down: each store's surplus is overwritten by the next, or falls in the slack. */
SL_INLINE void sl_write_near(const sl_quarter *seen, int32_t radius, uint32_t *words)
{
    sl_words rows[2 * SL_NEAR_VECTORS];
    sl_unfold_near(seen + SL_NORTHWARD, radius, rows);
    SL_UNROLL(4)
    for (int32_t y = SL_NEAR_SIDE - SL_LANES; y >= 0; y -= SL_LANES) {
        if (radius - y >= SL_LANES - 1) {
            sl_lanes_store(words + radius - y - (SL_LANES - 1), sl_lanes_flip(rows[y / SL_LANES]));
        } else if (radius >= y) {
            sl_lanes_store(words, sl_lanes_back_from(rows[y / SL_LANES], radius - y));
        }
    }
    sl_unfold_near(seen, radius, rows);
    SL_UNROLL(4)
    for (int32_t y = 0; y < SL_NEAR_SIDE; y += SL_LANES) {
        if (radius >= y) {
            sl_lanes_store(words + radius + y, rows[y / SL_LANES]);
        }
    }
}

/* Writes the cells in range, on the grid or off it, to which the line is clear, and the lit faces.
 */
SL_INLINE void sl_look_near(const sl_near_shadows *tables, sl_plane plane, int32_t reach,
                            uint32_t *words)
{
    sl_quarter disc = {0};
    sl_near_add(&disc, tables->discs[reach]);
    sl_quarter opaque[SL_QUADRANTS];
    sl_words found = {0};
    SL_UNROLL(2)
    for (size_t v = 0; v < SL_NEAR_VECTORS; v++) {
        sl_fold_near(plane, false, v, disc.words[v], opaque);
        sl_fold_near(plane, true, v, disc.words[v], opaque + SL_NORTHWARD);
        found |= opaque[0].words[v] | opaque[1].words[v] | opaque[2].words[v] | opaque[3].words[v];
    }
    sl_quarter seen[SL_QUADRANTS] = {disc, disc, disc, disc};
    if (sl_lanes_any(found)) {
        sl_near_shade(tables, opaque, reach, seen);
    }
    sl_write_near(seen, tables->radii[reach], words);
}

#endif
