/* Defines the operations of simd.h for NEON, where a vector has 4 elements. */
#ifndef SL_PLATFORM_SIMD_NEON_H
#define SL_PLATFORM_SIMD_NEON_H

#include "platform/simd.h"

#include <arm_neon.h>

SL_INLINE uint32_t sl_vec_mask(sl_vec_i32 comparison)
{
    return vaddvq_u32((uint32x4_t)(comparison & (sl_vec_i32){1, 2, 4, 8}));
}

SL_INLINE sl_vec_u32 sl_vec_reverse(sl_vec_u32 vector)
{
    uint32x4_t swapped = vrev64q_u32((uint32x4_t)vector);
    return (sl_vec_u32)vextq_u32(swapped, swapped, 2);
}

SL_INLINE sl_vec_u32 sl_vec_reverse_bits(sl_vec_u32 vector)
{
    return (sl_vec_u32)vrev32q_u8(vrbitq_u8((uint8x16_t)vector));
}

SL_INLINE sl_vec_u32 sl_vec_reverse_from(sl_vec_u32 vector, int32_t last)
{
    sl_vec_u32 bytes = (sl_vec_u32)(last - sl_vec_iota(0)) * 0x04040404 + 0x03020100;
    return (sl_vec_u32)vqtbl1q_u8((uint8x16_t)vector, (uint8x16_t)bytes);
}

SL_INLINE sl_vec_u32 sl_vec_join_halves(sl_vec_u32 low, sl_vec_u32 high)
{
    return (sl_vec_u32)vbslq_u32(vdupq_n_u32(UINT16_MAX), (uint32x4_t)low, (uint32x4_t)high);
}

SL_INLINE sl_vec_u32 sl_vec_shift_in(sl_vec_u32 previous, sl_vec_u32 vector)
{
    return (sl_vec_u32)vextq_u32((uint32x4_t)previous, (uint32x4_t)vector, 3);
}

SL_INLINE sl_vec_i32 sl_vec_min(sl_vec_i32 a, sl_vec_i32 b)
{
    return (sl_vec_i32)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

SL_INLINE sl_vec_i32 sl_vec_max(sl_vec_i32 a, sl_vec_i32 b)
{
    return (sl_vec_i32)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

SL_INLINE sl_vec_f32 sl_vec_max_f32(sl_vec_f32 a, sl_vec_f32 b)
{
    return (sl_vec_f32)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
}

SL_INLINE sl_vec_f32 sl_vec_select(sl_vec_i32 comparison, sl_vec_f32 if_true, sl_vec_f32 if_false)
{
    return (sl_vec_f32)vbslq_f32((uint32x4_t)comparison, (float32x4_t)if_true,
                                 (float32x4_t)if_false);
}

SL_INLINE sl_vec_u32 sl_vec_bits_from(sl_vec_i32 first)
{
    sl_vec_i32 shift = sl_vec_min(sl_vec_max(first, sl_vec_broadcast(0)), sl_vec_broadcast(32));
    return (sl_vec_u32)vshlq_u32(vdupq_n_u32(UINT32_MAX), (int32x4_t)shift);
}

SL_INLINE sl_vec_i32 sl_vec_isqrt(sl_vec_i32 squares)
{
    return (sl_vec_i32)vcvtq_s32_f32(vsqrtq_f32(vcvtq_f32_s32((int32x4_t)squares)));
}

SL_INLINE uint32_t sl_mask_above(const uint16_t *values, const uint16_t *addends, uint16_t limit)
{
    uint16x8_t bits = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32_t above = 0;
    SL_UNROLL(4)
    for (size_t at = 0; at < 32; at += 8) {
        uint16x8_t sums = vld1q_u16(values + at);
        if (addends) {
            sums = vqaddq_u16(sums, vld1q_u16(addends + at));
        }
        above |= (uint32_t)vaddvq_u16(vandq_u16(vcgtq_u16(sums, vdupq_n_u16(limit)), bits)) << at;
    }
    return above;
}

SL_INLINE uint32_t sl_mask_of_flag(const uint8_t *bytes, uint32_t flag)
{
    uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t wanted = vdupq_n_u8((uint8_t)(1U << flag));
    uint8x16_t sums = vpaddq_u8(vandq_u8(vtstq_u8(vld1q_u8(bytes), wanted), bits),
                                vandq_u8(vtstq_u8(vld1q_u8(bytes + 16), wanted), bits));
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}

/* Returns first[0], first[-1], and so on down to first[-7]. */
SL_INLINE uint16x8_t sl_load_reversed(const uint16_t *first)
{
    uint16x8_t swapped = vrev64q_u16(vld1q_u16(first - 7));
    return vextq_u16(swapped, swapped, 4);
}

SL_INLINE void sl_interleave_mirrored(const uint16_t *const *rows, uint16_t *groups)
{
    uint16x8x4_t all = {{vld1q_u16(rows[0]), sl_load_reversed(rows[1]), vld1q_u16(rows[2]),
                         sl_load_reversed(rows[3])}};
    vst4q_u16(groups, all);
}

SL_INLINE sl_vec_i32 sl_vec_load_widened(const uint16_t *first, const uint16_t *second)
{
    (void)second;
    return (sl_vec_i32)vmovl_u16(vld1_u16(first));
}

#endif
