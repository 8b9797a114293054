/* Reads a footprint eight rows at a time. */
#ifndef SL_FOOTPRINTS_ROWS_AVX2_H
#define SL_FOOTPRINTS_ROWS_AVX2_H

#include <immintrin.h>
#include <stdint.h>

static inline __m256i sl_rows_from(int32_t first)
{
    return _mm256_add_epi32(_mm256_set1_epi32(first), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

/* In the sign bits: which of these rows a window of `side` rows has. */
static inline __m256i sl_rows_inside(__m256i rows, __m256i side)
{
    return _mm256_andnot_si256(rows, _mm256_sub_epi32(rows, side));
}

/* The eight words from `index` on, of which only those `inside` are read; the others are 0. */
static inline __m256i sl_rows_load(const uint32_t *words, int32_t index, __m256i inside)
{
    /* The first word may lie before the array, where no pointer may point. */
    uintptr_t address = (uintptr_t)words + (uintptr_t)(intptr_t)index * sizeof *words;
    return _mm256_maskload_epi32((const int *)address, inside);
}

#endif
