/* Defines the operations of simd.h for AVX2, where a vector has 8 elements. */
#ifndef SL_PLATFORM_SIMD_AVX2_H
#define SL_PLATFORM_SIMD_AVX2_H

#define SL_VEC_LENGTH 8
#include "platform/simd.h"

#include <immintrin.h>

SL_INLINE uint32_t sl_vec_mask(sl_vec_i32 comparison)
{
    return (uint32_t)_mm256_movemask_ps((__m256)comparison);
}

SL_INLINE sl_vec_u32 sl_vec_reverse(sl_vec_u32 vector)
{
    return (sl_vec_u32)_mm256_permutevar8x32_epi32((__m256i)vector,
                                                   _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

/* Returns a table for _mm256_shuffle_epi8, which needs the same 16 bytes in both halves. */
SL_INLINE __m256i sl_byte_table(long long low, long long high)
{
    return _mm256_setr_epi64x(low, high, low, high);
}

SL_INLINE __m256i sl_reverse_bits_in_bytes(__m256i bytes)
{
    __m256i reversed_nibbles = sl_byte_table(0x0E060A020C040800, 0x0F070B030D050901);
    __m256i nibble = _mm256_set1_epi8(15);
    return _mm256_shuffle_epi8(_mm256_slli_epi16(reversed_nibbles, 4), bytes & nibble) |
           _mm256_shuffle_epi8(reversed_nibbles, _mm256_srli_epi16(bytes, 4) & nibble);
}

SL_INLINE sl_vec_u32 sl_vec_reverse_bits(sl_vec_u32 vector)
{
    return (sl_vec_u32)_mm256_shuffle_epi8(sl_reverse_bits_in_bytes((__m256i)vector),
                                           sl_byte_table(0x0405060700010203, 0x0C0D0E0F08090A0B));
}

SL_INLINE sl_vec_u32 sl_vec_reverse_from(sl_vec_u32 vector, int32_t last)
{
    SL_ASSERT(last >= 0 && last < SL_VEC_LENGTH);
    return (sl_vec_u32)_mm256_permutevar8x32_epi32((__m256i)vector,
                                                   (__m256i)(last - sl_vec_iota(0)));
}

SL_INLINE sl_vec_u32 sl_vec_join_halves(sl_vec_u32 low, sl_vec_u32 high)
{
    return (sl_vec_u32)_mm256_blend_epi16((__m256i)low, (__m256i)high, 0xAA);
}

SL_INLINE sl_vec_u32 sl_vec_shift_in(sl_vec_u32 previous, sl_vec_u32 vector)
{
    __m256i straddling = _mm256_permute2x128_si256((__m256i)previous, (__m256i)vector, 0x21);
    return (sl_vec_u32)_mm256_alignr_epi8((__m256i)vector, straddling, 12);
}

SL_INLINE sl_vec_i32 sl_vec_min(sl_vec_i32 a, sl_vec_i32 b)
{
    return (sl_vec_i32)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

SL_INLINE sl_vec_i32 sl_vec_max(sl_vec_i32 a, sl_vec_i32 b)
{
    return (sl_vec_i32)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

SL_INLINE sl_vec_f32 sl_vec_max_f32(sl_vec_f32 a, sl_vec_f32 b)
{
    return (sl_vec_f32)_mm256_max_ps((__m256)a, (__m256)b);
}

SL_INLINE sl_vec_f32 sl_vec_select(sl_vec_i32 comparison, sl_vec_f32 if_true, sl_vec_f32 if_false)
{
    return (sl_vec_f32)_mm256_blendv_ps((__m256)if_false, (__m256)if_true, (__m256)comparison);
}

SL_INLINE sl_vec_u32 sl_vec_bits_from(sl_vec_i32 first)
{
    return (sl_vec_u32)_mm256_sllv_epi32(_mm256_set1_epi32(-1),
                                         (__m256i)sl_vec_max(first, sl_vec_broadcast(0)));
}

SL_INLINE sl_vec_i32 sl_vec_isqrt(sl_vec_i32 squares)
{
    return (sl_vec_i32)_mm256_cvttps_epi32(_mm256_sqrt_ps(_mm256_cvtepi32_ps((__m256i)squares)));
}

SL_INLINE uint32_t sl_mask_above(const uint16_t *values, const uint16_t *addends, uint16_t limit)
{
    SL_ASSERT(limit < UINT16_MAX);
    __m256i first = (__m256i)sl_vec_load(values);
    __m256i second = (__m256i)sl_vec_load(values + 16);
    if (addends) {
        first = _mm256_adds_epu16(first, (__m256i)sl_vec_load(addends));
        second = _mm256_adds_epu16(second, (__m256i)sl_vec_load(addends + 16));
    }
    /* AVX2 has no unsigned comparison. A saturating subtraction gives 0 where a value is high
     * enough. */
    __m256i least = _mm256_set1_epi16((int16_t)(limit + 1));
    __m256i shortfall =
        _mm256_packs_epi16(_mm256_subs_epu16(least, first), _mm256_subs_epu16(least, second));
    __m256i above = _mm256_cmpeq_epi8(shortfall, _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(above, 0xD8));
}

SL_INLINE uint32_t sl_mask_of_flag(const uint8_t *bytes, uint32_t flag)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)(sl_vec_load(bytes) << (7 - flag)));
}

SL_INLINE void sl_interleave_mirrored(const uint16_t *const *rows, uint16_t *groups)
{
    SL_ASSERT((uintptr_t)groups % sizeof(__m256i) == 0);
    __m256i forward = _mm256_loadu2_m128i((const __m128i_u *)rows[2], (const __m128i_u *)rows[0]);
    __m256i backward = _mm256_shuffle_epi8(
        _mm256_loadu2_m128i((const __m128i_u *)(rows[3] - 7), (const __m128i_u *)(rows[1] - 7)),
        sl_byte_table(0x09080B0A0D0C0F0E, 0x0100030205040706));
    __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    __m256i *out = (__m256i *)groups;
    out[0] = _mm256_permutevar8x32_epi32(_mm256_unpacklo_epi16(forward, backward), order);
    out[1] = _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi16(forward, backward), order);
}

SL_INLINE sl_vec_i32 sl_vec_load_widened(const uint16_t *first, const uint16_t *second)
{
    long long second_values = 0;
    memcpy(&second_values, second, sizeof second_values);
    __m128i both = _mm_blend_epi32(_mm_loadl_epi64((const __m128i_u *)first),
                                   _mm_set1_epi64x(second_values), 12);
    return (sl_vec_i32)_mm256_cvtepu16_epi32(both);
}

#endif
