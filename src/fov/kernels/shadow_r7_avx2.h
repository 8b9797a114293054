/* The algorithm of shadow_r16.h for radii below 8, where the whole window fits one AVX2 vector.
 *
 * Element y holds row y of all four quadrants. From the lowest byte, they are south-west,
 * south-east, north-west and north-east. A whole row of 8 cells selects the joint shadow of its
 * blockers from a table. */
#ifndef SL_FOV_KERNELS_SHADOW_R7_AVX2_H
#define SL_FOV_KERNELS_SHADOW_R7_AVX2_H

#include "fov/kernels/window_rows.h"
#include "fov/quadrant.h"
#include "fov/shadow_tables.h"
#include "platform/simd_avx2.h"

/* Moves every cell from (x, y) to (x + 1, y). */
SL_INLINE sl_vec_u32 sl_r7_shift_x(sl_vec_u32 cells)
{
    return (sl_vec_u32)_mm256_add_epi8((__m256i)cells, (__m256i)cells);
}

/* Reverses the bits of the westward quadrants, which are the even bytes. */
SL_INLINE sl_vec_u32 sl_r7_mirror_west(sl_vec_u32 cells)
{
    return ((sl_vec_u32)sl_reverse_bits_in_bytes((__m256i)cells) & 0x00FF00FF) |
           (cells & 0xFF00FF00);
}

SL_INLINE sl_vec_u32 sl_r7_fold(sl_plane plane)
{
    __m256i south = (__m256i)sl_plane_rows(plane, -7, 0);
    __m256i north = (__m256i)sl_vec_reverse(sl_plane_rows(plane, -7, -7));
    sl_vec_u32 rows = (sl_vec_u32)_mm256_blend_epi16(south, _mm256_slli_epi32(north, 16), 0xAA);
    return sl_r7_mirror_west((rows & 0x00FF00FF) | (rows << 1 & 0xFF00FF00));
}

/* Returns the union of the shadows that `of_row` gives for `cells`. The loop skips row 7, whose
 * blockers hide no cell in range. The function is not inlined, because gcc would then extract each
 * byte from a register. */
SL_NOINLINE static sl_vec_u32 sl_r7_shadow(const uint64_t (*of_row)[256], const sl_vec_u32 *cells)
{
    const uint8_t *sets = (const uint8_t *)cells;
    uint64_t shadows[SL_QUADRANTS] = {0};
    SL_UNROLL(8)
    for (size_t y = 0; y < SL_R7_SIDE - 1; y++) {
        SL_UNROLL(4)
        for (size_t q = 0; q < SL_QUADRANTS; q++) {
            shadows[q] |= of_row[y][sets[y * SL_QUADRANTS + q]];
        }
    }
    /* A table's entry has a byte for each row, so the four results are transposed. */
    __m256i by_quadrant = _mm256_setr_epi64x((long long)shadows[0], (long long)shadows[1],
                                             (long long)shadows[2], (long long)shadows[3]);
    __m256i halves =
        _mm256_permutevar8x32_epi32(by_quadrant, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    return (sl_vec_u32)_mm256_shuffle_epi8(halves,
                                           sl_byte_table(0x0D0905010C080400, 0x0F0B07030E0A0602));
}

/* Returns the cells that are not in shadow, and the lit wall faces. sl_r16_closed_corners explains
 * the choice of corners. */
SL_INLINE sl_vec_u32 sl_r7_cast(const sl_r7_tables *tables, sl_vec_u32 opaque)
{
    const sl_vec_u32 zero = {0};
    /* This mask selects the corner between the viewer's cell and (1, 1), in each quadrant. */
    const sl_vec_u32 viewer_corner = {0, 0x02020202};
    sl_vec_u32 previous_row = sl_vec_shift_in(zero, opaque);
    sl_vec_u32 previous_diagonal = sl_r7_shift_x(previous_row);
    sl_vec_u32 corners = sl_r7_shift_x(opaque) & previous_row &
                         ((viewer_corner & previous_diagonal) | ~(opaque | previous_diagonal)) &
                         sl_vec_load(tables->casting_corners);
    sl_vec_u32 shadow = sl_r7_shadow(tables->of_cells, &opaque);
    if (sl_vec_any(corners)) {
        shadow |= sl_r7_shadow(tables->of_corners, &corners);
    }
    sl_vec_u32 seen_floor = ~(shadow | opaque);
    sl_vec_u32 light = seen_floor | sl_r7_shift_x(seen_floor);
    return ~shadow | (opaque & (light | sl_vec_shift_in(zero, light)));
}

/* Gives the same result as sl_shadowcast_r16. */
SL_INLINE void sl_shadowcast_r7(const sl_r16_tables *tables, sl_plane plane, int32_t reach,
                                uint32_t *words)
{
    SL_ASSERT(reach >= 0 && reach <= SL_R7_REACH);
    sl_vec_u32 disc = sl_vec_load(tables->r7.discs[reach]);
    sl_vec_u32 seen = sl_r7_mirror_west(disc & sl_r7_cast(&tables->r7, sl_r7_fold(plane) & disc));
    sl_vec_u32 rows = (seen & 0x00FF00FF) | (seen & 0xFF00FF00) >> 1;
    int32_t radius = tables->radii[reach];
    sl_vec_store(words, sl_vec_reverse_from(rows, radius) >> (23 - radius));
    sl_vec_store(words + radius, (rows & 0xFFFF) >> (7 - radius));
}

#endif
