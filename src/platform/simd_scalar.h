/* The operations of lanes.h in plain C. */
#ifndef SL_PLATFORM_SIMD_SCALAR_H
#define SL_PLATFORM_SIMD_SCALAR_H

#include "platform/simd.h"

SL_INLINE uint32_t sl_lanes_true(sl_ints comparison)
{
    sl_ints bits = comparison & (sl_ints){1, 2, 4, 8};
    bits |= (sl_ints){bits[2], bits[3], bits[0], bits[1]};
    return (uint32_t)(bits[0] | bits[1]);
}

SL_INLINE sl_words sl_lanes_flip(sl_words words)
{
    return (sl_words){words[3], words[2], words[1], words[0]};
}

SL_INLINE sl_words sl_lanes_mirror(sl_words words)
{
    words = (words >> 1 & 0x55555555) | (words & 0x55555555) << 1;
    words = (words >> 2 & 0x33333333) | (words & 0x33333333) << 2;
    words = (words >> 4 & 0x0F0F0F0F) | (words & 0x0F0F0F0F) << 4;
    words = (sl_words)((sl_halves)words >> 8 | (sl_halves)words << 8);
    return words >> 16 | words << 16;
}

SL_INLINE sl_words sl_lanes_back_from(sl_words words, int32_t last)
{
    return (sl_words){words[last], words[(last - 1) & 3], words[(last - 2) & 3], words[0]};
}

SL_INLINE sl_words sl_lanes_halves(sl_words low, sl_words high)
{
    return (low & 0x0000FFFF) | (high & 0xFFFF0000);
}

SL_INLINE sl_words sl_lanes_shift_in(sl_words before, sl_words words)
{
    return (sl_words){before[3], words[0], words[1], words[2]};
}

SL_INLINE sl_ints sl_lanes_min(sl_ints a, sl_ints b)
{
    return b ^ ((a ^ b) & (a < b));
}

SL_INLINE sl_ints sl_lanes_max(sl_ints a, sl_ints b)
{
    return b ^ ((a ^ b) & (a > b));
}

SL_INLINE sl_floats sl_lanes_max_floats(sl_floats a, sl_floats b)
{
    sl_floats greater;
    for (int lane = 0; lane < SL_LANES; lane++) {
        greater[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    }
    return greater;
}

SL_INLINE sl_floats sl_lanes_choose(sl_ints comparison, sl_floats yes, sl_floats no)
{
    return (sl_floats)((sl_ints)no ^ (((sl_ints)yes ^ (sl_ints)no) & comparison));
}

SL_INLINE sl_words sl_lanes_bits_from(sl_ints first)
{
    /* -2^first as a float, since not every processor shifts each lane by its own count. */
    sl_ints power = ((first & (first > 0) & 31) << 23) + (INT32_MIN + (127 << 23));
    return (sl_words)(SL_CONVERT_VECTOR((sl_floats)power, sl_ints) & (first < 32));
}

SL_INLINE sl_ints sl_lanes_root(sl_ints squares)
{
    return (sl_ints){sl_reach_radius(squares[0]), sl_reach_radius(squares[1]),
                     sl_reach_radius(squares[2]), sl_reach_radius(squares[3])};
}

SL_INLINE uint32_t sl_row_above(const uint16_t *values, const uint16_t *extra, uint16_t limit)
{
    static const uint16_t bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint32_t above = 0;
    for (size_t half = 0; half < 32; half += 16) {
        uint16_t found = 0;
        for (size_t i = 0; i < 16; i++) {
            int32_t sum = values[half + i] + (extra ? extra[half + i] : 0);
            found |= (uint16_t)(bits[i] & -(sum > limit));
        }
        above |= (uint32_t)found << half;
    }
    return above;
}

SL_INLINE uint32_t sl_row_of_flags(const uint8_t *cells, uint32_t flag)
{
    uint32_t row = 0;
    for (uint32_t i = 0; i < 32; i++) {
        row |= ((uint32_t)cells[i] >> flag & 1) << i;
    }
    return row;
}

SL_INLINE void sl_interleave(const uint16_t *const *rows, uint16_t *groups)
{
    for (ptrdiff_t i = 0; i < 8; i++) {
        groups[4 * i] = rows[0][i];
        groups[4 * i + 1] = rows[1][-i];
        groups[4 * i + 2] = rows[2][i];
        groups[4 * i + 3] = rows[3][-i];
    }
}

SL_INLINE sl_ints sl_lanes_widen(const uint16_t *first, const uint16_t *second)
{
    (void)second;
    return (sl_ints){first[0], first[1], first[2], first[3]};
}

#endif
