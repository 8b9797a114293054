/* The operations of lanes.h in NEON. */
#ifndef SL_PLATFORM_SIMD_NEON_H
#define SL_PLATFORM_SIMD_NEON_H

#include "platform/simd.h"

#include <arm_neon.h>

SL_INLINE uint32_t sl_lanes_true(sl_ints comparison)
{
    return vaddvq_u32((uint32x4_t)(comparison & (sl_ints){1, 2, 4, 8}));
}

SL_INLINE sl_words sl_lanes_flip(sl_words words)
{
    uint32x4_t swapped = vrev64q_u32((uint32x4_t)words);
    return (sl_words)vextq_u32(swapped, swapped, 2);
}

SL_INLINE sl_words sl_lanes_mirror(sl_words words)
{
    return (sl_words)vrev32q_u8(vrbitq_u8((uint8x16_t)words));
}

SL_INLINE sl_words sl_lanes_back_from(sl_words words, int32_t last)
{
    sl_words bytes = (sl_words)(last - sl_lanes_counting(0)) * 0x04040404 + 0x03020100;
    return (sl_words)vqtbl1q_u8((uint8x16_t)words, (uint8x16_t)bytes);
}

SL_INLINE sl_words sl_lanes_halves(sl_words low, sl_words high)
{
    return (sl_words)vbslq_u32(vdupq_n_u32(UINT16_MAX), (uint32x4_t)low, (uint32x4_t)high);
}

SL_INLINE sl_words sl_lanes_shift_in(sl_words before, sl_words words)
{
    return (sl_words)vextq_u32((uint32x4_t)before, (uint32x4_t)words, 3);
}

SL_INLINE sl_ints sl_lanes_min(sl_ints a, sl_ints b)
{
    return (sl_ints)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

SL_INLINE sl_ints sl_lanes_max(sl_ints a, sl_ints b)
{
    return (sl_ints)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

SL_INLINE sl_floats sl_lanes_max_floats(sl_floats a, sl_floats b)
{
    return (sl_floats)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
}

SL_INLINE sl_floats sl_lanes_choose(sl_ints comparison, sl_floats yes, sl_floats no)
{
    return (sl_floats)vbslq_f32((uint32x4_t)comparison, (float32x4_t)yes, (float32x4_t)no);
}

SL_INLINE sl_words sl_lanes_bits_from(sl_ints first)
{
    sl_ints shift = sl_lanes_min(sl_lanes_max(first, sl_lanes_of(0)), sl_lanes_of(32));
    return (sl_words)vshlq_u32(vdupq_n_u32(UINT32_MAX), (int32x4_t)shift);
}

SL_INLINE sl_ints sl_lanes_root(sl_ints squares)
{
    return (sl_ints)vcvtq_s32_f32(vsqrtq_f32(vcvtq_f32_s32((int32x4_t)squares)));
}

SL_INLINE uint32_t sl_row_above(const uint16_t *values, const uint16_t *extra, uint16_t limit)
{
    uint16x8_t bits = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32_t above = 0;
    SL_UNROLL(4)
    for (size_t at = 0; at < 32; at += 8) {
        uint16x8_t sums = vld1q_u16(values + at);
        if (extra) {
            sums = vqaddq_u16(sums, vld1q_u16(extra + at));
        }
        above |= (uint32_t)vaddvq_u16(vandq_u16(vcgtq_u16(sums, vdupq_n_u16(limit)), bits)) << at;
    }
    return above;
}

SL_INLINE uint32_t sl_row_of_flags(const uint8_t *cells, uint32_t flag)
{
    uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t wanted = vdupq_n_u8((uint8_t)(1U << flag));
    uint8x16_t sums = vpaddq_u8(vandq_u8(vtstq_u8(vld1q_u8(cells), wanted), bits),
                                vandq_u8(vtstq_u8(vld1q_u8(cells + 16), wanted), bits));
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}

SL_INLINE uint16x8_t sl_load_backward(const uint16_t *first)
{
    uint16x8_t swapped = vrev64q_u16(vld1q_u16(first - 7));
    return vextq_u16(swapped, swapped, 4);
}

SL_INLINE void sl_interleave(const uint16_t *const *rows, uint16_t *groups)
{
    uint16x8x4_t all = {{vld1q_u16(rows[0]), sl_load_backward(rows[1]), vld1q_u16(rows[2]),
                         sl_load_backward(rows[3])}};
    vst4q_u16(groups, all);
}

SL_INLINE sl_ints sl_lanes_widen(const uint16_t *first, const uint16_t *second)
{
    (void)second;
    return (sl_ints)vmovl_u16(vld1_u16(first));
}

#endif
