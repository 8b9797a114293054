/* Defines the operations of simd.h without intrinsics, for vectors of 4 elements. */
#ifndef SL_PLATFORM_SIMD_SCALAR_H
#define SL_PLATFORM_SIMD_SCALAR_H

#include "platform/simd.h"

#include <math.h>

SL_INLINE uint32_t sl_vec_mask(sl_vec_i32 comparison)
{
    sl_vec_i32 bits = comparison & (sl_vec_i32){1, 2, 4, 8};
    bits |= (sl_vec_i32){bits[2], bits[3], bits[0], bits[1]};
    return (uint32_t)(bits[0] | bits[1]);
}

SL_INLINE sl_vec_u32 sl_vec_reverse(sl_vec_u32 vector)
{
    return (sl_vec_u32){vector[3], vector[2], vector[1], vector[0]};
}

SL_INLINE sl_vec_u32 sl_vec_reverse_bits(sl_vec_u32 vector)
{
    vector = (vector >> 1 & 0x55555555) | (vector & 0x55555555) << 1;
    vector = (vector >> 2 & 0x33333333) | (vector & 0x33333333) << 2;
    vector = (vector >> 4 & 0x0F0F0F0F) | (vector & 0x0F0F0F0F) << 4;
    vector = (sl_vec_u32)((sl_vec_u16)vector >> 8 | (sl_vec_u16)vector << 8);
    return vector >> 16 | vector << 16;
}

SL_INLINE sl_vec_u32 sl_vec_reverse_from(sl_vec_u32 vector, int32_t last)
{
    return (sl_vec_u32){vector[last], vector[(last - 1) & 3], vector[(last - 2) & 3], vector[0]};
}

SL_INLINE sl_vec_u32 sl_vec_join_halves(sl_vec_u32 low, sl_vec_u32 high)
{
    return (low & 0x0000FFFF) | (high & 0xFFFF0000);
}

SL_INLINE sl_vec_u32 sl_vec_shift_in(sl_vec_u32 previous, sl_vec_u32 vector)
{
    return (sl_vec_u32){previous[3], vector[0], vector[1], vector[2]};
}

SL_INLINE sl_vec_i32 sl_vec_min(sl_vec_i32 a, sl_vec_i32 b)
{
    return b ^ ((a ^ b) & (a < b));
}

SL_INLINE sl_vec_i32 sl_vec_max(sl_vec_i32 a, sl_vec_i32 b)
{
    return b ^ ((a ^ b) & (a > b));
}

SL_INLINE sl_vec_f32 sl_vec_max_f32(sl_vec_f32 a, sl_vec_f32 b)
{
    sl_vec_f32 greater;
    for (int i = 0; i < SL_VEC_LENGTH; i++) {
        greater[i] = a[i] > b[i] ? a[i] : b[i];
    }
    return greater;
}

SL_INLINE sl_vec_f32 sl_vec_select(sl_vec_i32 comparison, sl_vec_f32 if_true, sl_vec_f32 if_false)
{
    return (sl_vec_f32)((sl_vec_i32)if_false ^
                        (((sl_vec_i32)if_true ^ (sl_vec_i32)if_false) & comparison));
}

SL_INLINE sl_vec_u32 sl_vec_bits_from(sl_vec_i32 first)
{
    /* Not every processor can shift each element by its own count. So this builds the float
     * -2^first, whose value as an integer has exactly the wanted bits. */
    sl_vec_i32 power = ((first & (first > 0) & 31) << 23) + (INT32_MIN + (127 << 23));
    return (sl_vec_u32)(SL_CONVERT_VECTOR((sl_vec_f32)power, sl_vec_i32) & (first < 32));
}

SL_INLINE sl_vec_i32 sl_vec_isqrt(sl_vec_i32 squares)
{
    return (sl_vec_i32){(int32_t)sqrt(squares[0]), (int32_t)sqrt(squares[1]),
                        (int32_t)sqrt(squares[2]), (int32_t)sqrt(squares[3])};
}

SL_INLINE uint32_t sl_mask_above(const uint16_t *values, const uint16_t *addends, uint16_t limit)
{
    static const uint16_t bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint32_t above = 0;
    for (size_t half = 0; half < 32; half += 16) {
        uint16_t found = 0;
        for (size_t i = 0; i < 16; i++) {
            int32_t sum = values[half + i] + (addends ? addends[half + i] : 0);
            found |= (uint16_t)(bits[i] & -(sum > limit));
        }
        above |= (uint32_t)found << half;
    }
    return above;
}

SL_INLINE uint32_t sl_mask_of_flag(const uint8_t *bytes, uint32_t flag)
{
    uint32_t mask = 0;
    for (uint32_t i = 0; i < 32; i++) {
        mask |= ((uint32_t)bytes[i] >> flag & 1) << i;
    }
    return mask;
}

SL_INLINE void sl_interleave_mirrored(const uint16_t *const *rows, uint16_t *groups)
{
    for (ptrdiff_t i = 0; i < 8; i++) {
        groups[4 * i] = rows[0][i];
        groups[4 * i + 1] = rows[1][-i];
        groups[4 * i + 2] = rows[2][i];
        groups[4 * i + 3] = rows[3][-i];
    }
}

SL_INLINE sl_vec_i32 sl_vec_load_widened(const uint16_t *first, const uint16_t *second)
{
    (void)second;
    return (sl_vec_i32){first[0], first[1], first[2], first[3]};
}

#endif
