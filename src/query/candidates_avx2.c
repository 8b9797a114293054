/* The AVX2 kernels that rank candidates. Each element of a vector is one candidate, and the two
 * halves of an element are its x and y. */
#include "query/candidates.h"

#include <immintrin.h>

static int32_t measure(sl_candidates *candidates, sl_cell16 point)
{
    const __m256i from =
        _mm256_set1_epi32((int32_t)((uint32_t)(uint16_t)point.y << 16 | (uint16_t)point.x));
    __m256i least = _mm256_set1_epi32(INT32_MAX);
    for (size_t i = 0, count = candidates->count; i < count; i += SL_CANDIDATE_VECTOR) {
        __m256i offsets =
            _mm256_abs_epi16(_mm256_sub_epi16(*(const __m256i *)&candidates->centres[i], from));
        __m256i gaps = _mm256_subs_epu16(offsets, *(const __m256i *)&candidates->half_sizes[i]);
        __m256i distances = _mm256_madd_epi16(gaps, gaps);
        *(__m256i *)&candidates->distances[i] = distances;
        least = _mm256_min_epi32(least, distances);
    }
    __m128i half = _mm_min_epi32(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1));
    half = _mm_min_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_min_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
}

static uint64_t within(const sl_candidates *candidates, uint32_t first, int32_t limit)
{
    const __m256i limits = _mm256_set1_epi32(limit);
    uint32_t count = sl_min_u32(candidates->count - first, 64);
    uint64_t beyond = 0;
    for (uint32_t i = 0; i < count; i += SL_CANDIDATE_VECTOR) {
        __m256i farther =
            _mm256_cmpgt_epi32(*(const __m256i *)&candidates->distances[first + i], limits);
        beyond |= (uint64_t)(uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(farther)) << i;
    }
    return _bzhi_u64(~beyond, count);
}

sl_candidate_kernels sl_candidate_kernels_avx2(void)
{
    return (sl_candidate_kernels){measure, within};
}
