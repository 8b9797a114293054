/* The operations of lanes.h in AVX2. */
#ifndef SL_PLATFORM_SIMD_AVX2_H
#define SL_PLATFORM_SIMD_AVX2_H

#define SL_LANES 8
#include "platform/simd.h"

#include <immintrin.h>

SL_INLINE uint32_t sl_lanes_true(sl_ints comparison)
{
    return (uint32_t)_mm256_movemask_ps((__m256)comparison);
}

SL_INLINE sl_words sl_lanes_flip(sl_words words)
{
    return (sl_words)_mm256_permutevar8x32_epi32((__m256i)words,
                                                 _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

/* The same 16 bytes in both halves. */
SL_INLINE __m256i sl_byte_table(long long low, long long high)
{
    return _mm256_setr_epi64x(low, high, low, high);
}

SL_INLINE __m256i sl_mirror_each_byte(__m256i bytes)
{
    __m256i mirrored = sl_byte_table(0x0E060A020C040800, 0x0F070B030D050901);
    __m256i nibble = _mm256_set1_epi8(15);
    return _mm256_shuffle_epi8(_mm256_slli_epi16(mirrored, 4), bytes & nibble) |
           _mm256_shuffle_epi8(mirrored, _mm256_srli_epi16(bytes, 4) & nibble);
}

SL_INLINE sl_words sl_lanes_mirror(sl_words words)
{
    return (sl_words)_mm256_shuffle_epi8(sl_mirror_each_byte((__m256i)words),
                                         sl_byte_table(0x0405060700010203, 0x0C0D0E0F08090A0B));
}

SL_INLINE sl_words sl_lanes_back_from(sl_words words, int32_t last)
{
    return (sl_words)_mm256_permutevar8x32_epi32((__m256i)words,
                                                 (__m256i)(last - sl_lanes_counting(0)));
}

SL_INLINE sl_words sl_lanes_halves(sl_words low, sl_words high)
{
    return (sl_words)_mm256_blend_epi16((__m256i)low, (__m256i)high, 0xAA);
}

SL_INLINE sl_words sl_lanes_shift_in(sl_words before, sl_words words)
{
    __m256i straddling = _mm256_permute2x128_si256((__m256i)before, (__m256i)words, 0x21);
    return (sl_words)_mm256_alignr_epi8((__m256i)words, straddling, 12);
}

SL_INLINE sl_ints sl_lanes_min(sl_ints a, sl_ints b)
{
    return (sl_ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

SL_INLINE sl_ints sl_lanes_max(sl_ints a, sl_ints b)
{
    return (sl_ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

SL_INLINE sl_floats sl_lanes_max_floats(sl_floats a, sl_floats b)
{
    return (sl_floats)_mm256_max_ps((__m256)a, (__m256)b);
}

SL_INLINE sl_floats sl_lanes_choose(sl_ints comparison, sl_floats yes, sl_floats no)
{
    return (sl_floats)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)comparison);
}

SL_INLINE sl_words sl_lanes_bits_from(sl_ints first)
{
    return (sl_words)_mm256_sllv_epi32(_mm256_set1_epi32(-1),
                                       (__m256i)sl_lanes_max(first, sl_lanes_of(0)));
}

SL_INLINE sl_ints sl_lanes_root(sl_ints squares)
{
    return (sl_ints)_mm256_cvttps_epi32(_mm256_sqrt_ps(_mm256_cvtepi32_ps((__m256i)squares)));
}

SL_INLINE uint32_t sl_row_above(const uint16_t *values, const uint16_t *extra, uint16_t limit)
{
    __m256i first = (__m256i)sl_lanes_load(values);
    __m256i second = (__m256i)sl_lanes_load(values + 16);
    if (extra) {
        first = _mm256_adds_epu16(first, (__m256i)sl_lanes_load(extra));
        second = _mm256_adds_epu16(second, (__m256i)sl_lanes_load(extra + 16));
    }
    __m256i least = _mm256_set1_epi16((int16_t)(limit + 1));
    __m256i lacking =
        _mm256_packs_epi16(_mm256_subs_epu16(least, first), _mm256_subs_epu16(least, second));
    __m256i above = _mm256_cmpeq_epi8(lacking, _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(above, 0xD8));
}

SL_INLINE uint32_t sl_row_of_flags(const uint8_t *cells, uint32_t flag)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)(sl_lanes_load(cells) << (7 - flag)));
}

SL_INLINE void sl_interleave(const uint16_t *const *rows, uint16_t *groups)
{
    __m256i forward = _mm256_loadu2_m128i((const __m128i_u *)rows[2], (const __m128i_u *)rows[0]);
    __m256i backward = _mm256_shuffle_epi8(
        _mm256_loadu2_m128i((const __m128i_u *)(rows[3] - 7), (const __m128i_u *)(rows[1] - 7)),
        sl_byte_table(0x09080B0A0D0C0F0E, 0x0100030205040706));
    __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    __m256i *out = (__m256i *)groups;
    out[0] = _mm256_permutevar8x32_epi32(_mm256_unpacklo_epi16(forward, backward), order);
    out[1] = _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi16(forward, backward), order);
}

SL_INLINE sl_ints sl_lanes_widen(const uint16_t *first, const uint16_t *second)
{
    long long more = 0;
    memcpy(&more, second, sizeof more);
    __m128i both =
        _mm_blend_epi32(_mm_loadl_epi64((const __m128i_u *)first), _mm_set1_epi64x(more), 12);
    return (sl_ints)_mm256_cvtepu16_epi32(both);
}

#endif
