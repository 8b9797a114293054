/* Shadows and faces within SL_CLOSE_REACH, where the whole window is one vector: a lane for each
 * row of a quadrant, and in it a byte for each quadrant. A whole row selects its shadow. */
#ifndef SL_FOV_KERNELS_SHADOW_R7_AVX2_H
#define SL_FOV_KERNELS_SHADOW_R7_AVX2_H

#include "platform/simd_avx2.h"
#include "fov/quadrant.h"
#include "fov/shadow_tables.h"

/* Each cell takes the bit of the one before it in its row. */
SL_INLINE sl_words sl_close_beside(sl_words cells)
{
    return (sl_words)_mm256_add_epi8((__m256i)cells, (__m256i)cells);
}

/* The westward quadrants are in the even bytes. */
SL_INLINE sl_words sl_close_mirror(sl_words cells)
{
    return ((sl_words)sl_mirror_each_byte((__m256i)cells) & 0x00FF00FF) | (cells & 0xFF00FF00);
}

SL_INLINE sl_words sl_close_fold(sl_plane plane)
{
    __m256i south = (__m256i)sl_plane_rows(plane, -7, 0);
    __m256i north = (__m256i)sl_lanes_flip(sl_plane_rows(plane, -7, -7));
    sl_words rows = (sl_words)_mm256_blend_epi16(south, _mm256_slli_epi32(north, 16), 0xAA);
    return sl_close_mirror((rows & 0x00FF00FF) | (rows << 1 & 0xFF00FF00));
}

/* The last row hides nothing in range. Inlined, gcc would pick each byte out of a register. */
SL_NOINLINE static sl_words sl_close_shadow(const uint64_t (*of_row)[256], const sl_words *cells)
{
    const uint8_t *sets = (const uint8_t *)cells;
    uint64_t shadows[SL_QUADRANTS] = {0};
    SL_UNROLL(8)
    for (size_t y = 0; y < SL_CLOSE_SIDE - 1; y++) {
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            shadows[q] |= of_row[y][sets[y * SL_QUADRANTS + q]];
        }
    }
    __m256i by_quadrant = _mm256_setr_epi64x((long long)shadows[0], (long long)shadows[1],
                                             (long long)shadows[2], (long long)shadows[3]);
    __m256i halves =
        _mm256_permutevar8x32_epi32(by_quadrant, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    return (sl_words)_mm256_shuffle_epi8(halves,
                                         sl_byte_table(0x0D0905010C080400, 0x0F0B07030E0A0602));
}

/* The cells that are not hidden, or are lit faces. The corners are those of sl_near_corners. */
SL_INLINE sl_words sl_close_shade(const sl_close_shadows *tables, sl_words opaque)
{
    const sl_words none = {0};
    const sl_words first = {0, 0x02020202};
    sl_words above = sl_lanes_shift_in(none, opaque);
    sl_words before = sl_close_beside(above);
    sl_words corners = sl_close_beside(opaque) & above & ((first & before) | ~(opaque | before)) &
                       sl_lanes_load(tables->hiding_corners);
    sl_words shadow = sl_close_shadow(tables->of_cells, &opaque);
    if (sl_lanes_any(corners)) {
        shadow |= sl_close_shadow(tables->of_corners, &corners);
    }
    sl_words ground = ~(shadow | opaque);
    sl_words light = ground | sl_close_beside(ground);
    return ~shadow | (opaque & (light | sl_lanes_shift_in(none, light)));
}

SL_INLINE void sl_look_close(const sl_near_shadows *tables, sl_plane plane, int32_t reach,
                             uint32_t *words)
{
    sl_words disc = sl_lanes_load(tables->close.discs[reach]);
    sl_words seen =
        sl_close_mirror(disc & sl_close_shade(&tables->close, sl_close_fold(plane) & disc));
    sl_words rows = (seen & 0x00FF00FF) | (seen & 0xFF00FF00) >> 1;
    int32_t radius = tables->radii[reach];
    sl_lanes_store(words, sl_lanes_back_from(rows, radius) >> (23 - radius));
    sl_lanes_store(words + radius, (rows & 0xFFFF) >> (7 - radius));
}

#endif
