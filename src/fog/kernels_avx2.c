/* The twins of kernels.c: a plane of a block is one vector. */
#include "fog/kernels.h"

#include <immintrin.h>

static inline __m256i ripple(uint32_t *plane, __m256i carry, __m256i down)
{
    __m256i before = _mm256_load_si256((const __m256i *)plane);
    _mm256_store_si256((__m256i *)plane, _mm256_xor_si256(before, carry));
    return _mm256_and_si256(carry, _mm256_xor_si256(before, down));
}

static inline __m256i ripple_digit(sl_digit *digit, uint32_t block, __m256i carry, __m256i down)
{
    carry = ripple(digit->planes[block][0], carry, down);
    carry = ripple(digit->planes[block][1], carry, down);
    carry = ripple(digit->planes[block][2], carry, down);
    return ripple(digit->planes[block][3], carry, down);
}

static sightline_status count(const sl_change *const *changes, size_t count, sl_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        const sl_change *change = changes[i];
        sl_tile *tile = change->tile;
        uint32_t block = sl_change_block(change);
        __m256i down = _mm256_loadu_si256((const __m256i *)change->down);
        __m256i carry = _mm256_loadu_si256((const __m256i *)change->cells);
        carry = ripple_digit(&tile->lowest, block, carry, down);
        for (uint32_t next = 1; !_mm256_testz_si256(carry, carry) && next < SL_DIGITS; next++) {
            sl_digit *digit = NULL;
            SL_TRY(sl_tile_need_digit(tile, memory, next, &digit));
            carry = ripple_digit(digit, block, carry, down);
        }
    }
    return SIGHTLINE_OK;
}

static inline __m256i any_plane(const sl_digit *digit, uint32_t block)
{
    const __m256i *planes = (const __m256i *)digit->planes[block];
    return _mm256_or_si256(_mm256_or_si256(planes[0], planes[1]),
                           _mm256_or_si256(planes[2], planes[3]));
}

static void light(const sl_tile *tile, uint64_t patches[SL_TILE_PATCHES])
{
    /* Eight rows of four bytes become four patches of eight. */
    const __m256i by_patch = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    const __m256i halves = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    for (uint32_t blocks = tile->touched; blocks != 0; blocks &= blocks - 1) {
        uint32_t block = sl_lowest_bit(blocks);
        __m256i rows = any_plane(&tile->lowest, block);
        for (size_t i = 0; i < SL_DIGITS - 1 && tile->higher[i]; i++) {
            rows = _mm256_or_si256(rows, any_plane(tile->higher[i], block));
        }
        _mm256_storeu_si256(
            (__m256i *)&patches[(size_t)block * SL_BLOCK_PATCHES],
            _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(rows, by_patch), halves));
    }
}

static inline uint32_t who_lacks(const uint64_t *teams, __m256i cells)
{
    __m256i held = _mm256_and_si256(_mm256_loadu_si256((const __m256i *)teams), cells);
    __m256i none = _mm256_cmpeq_epi64(held, _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(none));
}

static uint32_t who(const uint64_t teams[SL_GROUP_TEAMS], uint64_t cells)
{
    __m256i wanted = _mm256_set1_epi64x((long long)cells);
    return (who_lacks(teams, wanted) | who_lacks(teams + 4, wanted) << 4) ^ 0xFFU;
}

sl_fog_kernels sl_fog_kernels_avx2(void)
{
    return (sl_fog_kernels){count, light, who};
}
