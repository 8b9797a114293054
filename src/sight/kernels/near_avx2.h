/* Shadows and faces within SL_NEAR_REACH, where a quadrant is one vector: 16 rows of 16 bits. The
 * shadows are looked up four cells at a time, with no branch on what the cells hold. */
#ifndef SL_SIGHT_KERNELS_NEAR_AVX2_H
#define SL_SIGHT_KERNELS_NEAR_AVX2_H

#include "sight/kernels/close_avx2.h"
#include "sight/quadrant.h"
#include "sight/shadows.h"

typedef uint16_t sl_quarter __attribute__((vector_size(32), may_alias));

SL_INLINE sl_quarter sl_quarter_at(const void *table)
{
    return *(const sl_quarter *)table;
}

/* Each row takes the bits of the row before it. */
SL_INLINE sl_quarter sl_quarter_before(sl_quarter rows)
{
    __m256i low_half = _mm256_permute2x128_si256((__m256i)rows, (__m256i)rows, 0x08);
    return (sl_quarter)_mm256_alignr_epi8((__m256i)rows, low_half, 14);
}

/* Makes the eastward and the westward quadrant of 16 rows that have the viewer at bit 15. */
SL_INLINE void sl_fold_half(sl_words inner, sl_words outer, bool northward, sl_quarter *pair)
{
    /* Per half of a vector: four rows' low 16 bits with their bytes swapped, then the high 16. */
    __m256i order = northward ? sl_byte_table(0x0001040508090C0D, 0x030207060B0A0F0E)
                              : sl_byte_table(0x0C0D080904050001, 0x0F0E0B0A07060302);
    __m256i a = _mm256_shuffle_epi8((__m256i)inner, order);
    __m256i b = _mm256_shuffle_epi8((__m256i)outer, order);
    __m256i first =
        northward ? _mm256_permute2x128_si256(a, b, 0x31) : _mm256_permute2x128_si256(a, b, 0x20);
    __m256i second =
        northward ? _mm256_permute2x128_si256(a, b, 0x20) : _mm256_permute2x128_si256(a, b, 0x31);
    sl_quarter west = (sl_quarter)sl_mirror_each_byte(_mm256_unpacklo_epi64(first, second));
    pair[0] = (sl_quarter)_mm256_unpackhi_epi64(first, second) << 1 | (west & 1);
    pair[SL_WESTWARD] = west;
}

/* The reverse, for rows that go down the footprint and have the viewer at bit `radius`. */
SL_INLINE void sl_unfold_half(const sl_quarter *pair, bool northward, int32_t radius,
                              sl_words *inner, sl_words *outer)
{
    __m256i west = sl_mirror_each_byte((__m256i)pair[SL_WESTWARD]);
    __m256i east = (__m256i)(pair[0] >> 1);
    __m256i order = northward ? sl_byte_table(0x0D0C04050F0E0607, 0x090800010B0A0203)
                              : sl_byte_table(0x0B0A020309080001, 0x0F0E06070D0C0405);
    __m256i a = _mm256_shuffle_epi8(_mm256_unpacklo_epi64(west, east), order);
    __m256i b = _mm256_shuffle_epi8(_mm256_unpackhi_epi64(west, east), order);
    __m256i first = northward ? b : a;
    __m256i second = northward ? a : b;
    *inner = (sl_words)_mm256_permute2x128_si256(first, second, 0x20) >> (15 - radius);
    *outer = (sl_words)_mm256_permute2x128_si256(first, second, 0x31) >> (15 - radius);
}

SL_INLINE void sl_near_cell_shadows(const sl_near_shadows *tables, const sl_quarter *opaque,
                                    int32_t reach, sl_quarter *shadows)
{
    /* For each nibble, the offset in bytes of the shadow that its cells select. */
    _Alignas(32) uint16_t offsets[SL_QUADRANTS][SL_NIBBLES];
#pragma GCC unroll 4
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        sl_quarter *to = (sl_quarter *)offsets[q];
        to[0] = opaque[q] << 5 & 0x1E0;
        to[1] = opaque[q] << 1 & 0x1E0;
        to[2] = opaque[q] >> 3 & 0x1E0;
        to[3] = opaque[q] >> 7 & 0x1E0;
    }
    size_t count = tables->nibbles_within[reach];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const char *sets = (const char *)tables->of_nibble[i];
        size_t nibble = tables->nibbles[i];
#pragma GCC unroll 4
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            shadows[q] |= sl_quarter_at(sets + offsets[q][nibble]);
        }
    }
}

static inline sl_quarter sl_near_corner_shadows(const sl_near_shadows *tables, sl_quarter corners)
{
    sl_quarter shadow = {0};
    uint32_t rows = (uint32_t)_mm256_movemask_epi8((__m256i)(corners != 0)) & 0x55555555;
    for (; rows != 0; rows &= rows - 1) {
        uint32_t y = sl_lowest_bit(rows) / 2;
        for (uint32_t bits = corners[y]; bits != 0; bits &= bits - 1) {
            shadow |= sl_quarter_at(tables->of_corner[y * SL_NEAR_SIDE + sl_lowest_bit(bits)]);
        }
    }
    return shadow;
}

/* Few closed corners matter. One with a blocker just before it adds nothing. One with a blocker
 * just after it can hide only that blocker, which is a lit face all the same, unless the cell
 * before the corner is the viewer's and a blocker too. */
SL_INLINE sl_quarter sl_near_corners(const sl_near_shadows *tables, sl_quarter opaque)
{
    const sl_quarter first = {0, 2};
    sl_quarter above = sl_quarter_before(opaque);
    sl_quarter before = above << 1;
    return opaque << 1 & above & ((first & before) | ~(opaque | before)) &
           sl_quarter_at(tables->hiding_corners);
}

SL_INLINE void sl_near_shade(const sl_near_shadows *tables, const sl_quarter *opaque, int32_t reach,
                             sl_quarter *seen)
{
    sl_quarter shadows[SL_QUADRANTS] = {{0}};
    sl_quarter corners = {0};
#pragma GCC unroll 4
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        corners |= sl_near_corners(tables, opaque[q]);
    }
    if (sl_lanes_any((sl_words)corners)) {
#pragma GCC unroll 4
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            shadows[q] = sl_near_corner_shadows(tables, sl_near_corners(tables, opaque[q]));
        }
    }
    sl_near_cell_shadows(tables, opaque, reach, shadows);
#pragma GCC unroll 4
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        sl_quarter ground = ~(shadows[q] | opaque[q]);
        sl_quarter light = ground | ground << 1;
        seen[q] &= ~shadows[q] | (opaque[q] & (light | sl_quarter_before(light)));
    }
}

SL_INLINE void sl_look_near(const sl_near_shadows *tables, sl_plane plane, int32_t reach,
                            uint32_t *words)
{
    if (reach <= SL_CLOSE_REACH) {
        sl_look_close(tables, plane, reach, words);
        return;
    }
    sl_quarter opaque[SL_QUADRANTS];
    sl_fold_half(sl_plane_rows(plane, -15, 0), sl_plane_rows(plane, -15, 8), false, opaque);
    sl_fold_half(sl_plane_rows(plane, -15, -7), sl_plane_rows(plane, -15, -15), true,
                 opaque + SL_NORTHWARD);
    sl_quarter disc = sl_quarter_at(tables->discs[reach]);
    sl_quarter seen[SL_QUADRANTS] = {disc, disc, disc, disc};
#pragma GCC unroll 4
    for (size_t q = 0; q < SL_QUADRANTS; q++) {
        opaque[q] &= disc;
    }
    if (sl_lanes_any((sl_words)(opaque[0] | opaque[1] | opaque[2] | opaque[3]))) {
        sl_near_shade(tables, opaque, reach, seen);
    }
    /* The northern rows end at the viewer's, so they are rotated to start at the footprint's first.
     * Each store's surplus is overwritten by the next, or falls in the slack. */
    int32_t radius = tables->radii[reach];
    sl_words inner;
    sl_words outer;
    sl_unfold_half(seen + SL_NORTHWARD, true, radius, &inner, &outer);
    __m256i rotation = (__m256i)sl_lanes_counting(15 - radius);
    sl_lanes_store(words, (sl_words)_mm256_permutevar8x32_epi32((__m256i)outer, rotation));
    sl_lanes_store(words + radius - 7, inner);
    sl_unfold_half(seen, false, radius, &inner, &outer);
    sl_lanes_store(words + radius, inner);
    sl_lanes_store(words + radius + 8, outer);
}

#endif
