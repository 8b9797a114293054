/* The AVX2 kernel that tests cells against a footprint. Each element of a vector is one cell, and
 * the two halves of an element are its x and y. */
#include "footprints/cell_test.h"

#include "platform/intrinsics.h"

#include <immintrin.h>

static inline __m256i broadcast_pair(int32_t x, int32_t y)
{
    return _mm256_set1_epi32((int32_t)((uint32_t)(uint16_t)y << 16 | (uint16_t)x));
}

uint64_t sl_cell_test_avx2(const sl_footprint *footprint, const sl_cell16 *cells, uint64_t wanted)
{
    const int32_t side = footprint->side;
    if (side == 0) {
        return 0;
    }
    const __m256i corner = broadcast_pair(footprint->x - side / 2, footprint->y - side / 2);
    const __m256i last = broadcast_pair(side - 1, side - 1);
    /* The index of a word is column / 32 * side + row. */
    const __m256i strides = broadcast_pair(side, 1);
    uint64_t found = 0;
    for (uint64_t rest = wanted; rest != 0;) {
        uint32_t i = sl_lowest_bit(rest) & ~7U;
        rest &= ~(UINT64_C(0xFF) << i);
        __m256i places = _mm256_sub_epi16(_mm256_loadu_si256((const __m256i *)&cells[i]), corner);
        __m256i clamped = _mm256_min_epu16(places, last);
        __m256i strips = _mm256_blend_epi16(_mm256_srli_epi16(clamped, 5), clamped, 0xAA);
        __m256i words = _mm256_i32gather_epi32((const int *)footprint->words,
                                               _mm256_madd_epi16(strips, strides), 4);
        __m256i bits =
            _mm256_sllv_epi32(words, _mm256_andnot_si256(clamped, _mm256_set1_epi32(31)));
        bits = _mm256_and_si256(bits, _mm256_cmpeq_epi32(places, clamped));
        found |= (uint64_t)(uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(bits)) << i;
    }
    return found & wanted;
}
