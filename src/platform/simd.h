/* Vectors of SL_LANES words, and what each instruction set must be able to do with them. The rest
 * is the operators of C. A comparison gives all ones in the lanes where it holds. */
#ifndef SL_PLATFORM_SIMD_H
#define SL_PLATFORM_SIMD_H

#include "fov/window.h"

#include <string.h>

#ifndef SL_LANES
#define SL_LANES 4
#endif

/* The scratch holds different types from one look to the next. */
typedef uint32_t sl_words SL_VECTOR(4 * SL_LANES);
typedef uint16_t sl_halves SL_VECTOR(4 * SL_LANES);
typedef int32_t sl_ints SL_VECTOR(4 * SL_LANES);
typedef float sl_floats SL_VECTOR(4 * SL_LANES);

/* Bit i is set if lane i of a comparison holds. */
SL_INLINE uint32_t sl_lanes_true(sl_ints comparison);
/* The lanes in reverse order. */
SL_INLINE sl_words sl_lanes_flip(sl_words words);
/* The lanes from `last` back to the first, and then anything. */
SL_INLINE sl_words sl_lanes_back_from(sl_words words, int32_t last);
/* In each lane, the low half of `low` and the high half of `high`. */
SL_INLINE sl_words sl_lanes_halves(sl_words low, sl_words high);
/* The bits of each lane in reverse order. */
SL_INLINE sl_words sl_lanes_mirror(sl_words words);
/* Each lane moved up by one, with the last of `before` in the first. */
SL_INLINE sl_words sl_lanes_shift_in(sl_words before, sl_words words);
/* The bits whose position is at least `first`, which may be any number. */
SL_INLINE sl_words sl_lanes_bits_from(sl_ints first);
SL_INLINE sl_ints sl_lanes_min(sl_ints a, sl_ints b);
SL_INLINE sl_ints sl_lanes_max(sl_ints a, sl_ints b);
SL_INLINE sl_floats sl_lanes_max_floats(sl_floats a, sl_floats b);
SL_INLINE sl_floats sl_lanes_choose(sl_ints comparison, sl_floats yes, sl_floats no);
/* Rounded down, for 0 to 2^21. */
SL_INLINE sl_ints sl_lanes_root(sl_ints squares);
/* Bit i, of 32, is set if values[i] + extra[i] is above `limit`, which is below UINT16_MAX. `extra`
 * may be NULL. */
SL_INLINE uint32_t sl_row_above(const uint16_t *values, const uint16_t *extra, uint16_t limit);
/* Bit i, of 32, is bit `flag` of cells[i]. */
SL_INLINE uint32_t sl_row_of_flags(const uint8_t *cells, uint32_t flag);
/* Writes 8 groups of 4 values: group i is rows[0][i], rows[1][-i], rows[2][i] and rows[3][-i]. */
SL_INLINE void sl_interleave(const uint16_t *const *rows, uint16_t *groups);
/* The 4 values at `first` and, if there are lanes for them, the 4 at `second`. */
SL_INLINE sl_ints sl_lanes_widen(const uint16_t *first, const uint16_t *second);

SL_INLINE sl_words sl_lanes_load(const void *from)
{
    sl_words words;
    memcpy(&words, from, sizeof words);
    return words;
}

SL_INLINE void sl_lanes_store(uint32_t *to, sl_words words)
{
    memcpy(to, &words, sizeof words);
}

SL_INLINE sl_ints sl_lanes_of(int32_t value)
{
    return (sl_ints){0} + value;
}

/* `first`, `first` + 1 and so on. */
SL_INLINE sl_ints sl_lanes_counting(int32_t first)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return (sl_ints)sl_lanes_load(numbers) + first;
}

SL_INLINE bool sl_lanes_any(sl_words words)
{
    return sl_lanes_true(words == 0) != (1U << SL_LANES) - 1;
}

/* sl_plane_row for the rows from `dy` on, of a plane that is not empty. */
SL_INLINE sl_words sl_plane_rows(sl_plane plane, int32_t dx, int32_t dy)
{
    const uint32_t *word = sl_plane_word(plane, dx, dy);
    uint32_t shift = (uint32_t)(plane.shift + dx) % 32;
    return sl_lanes_load(word) >> shift | sl_lanes_load(word + plane.stride) << 1 << (31 - shift);
}

/* How far a disc goes each way in the rows at these offsets; -1 where it has no cell. */
SL_INLINE sl_ints sl_disc_half_widths(int32_t reach, sl_ints dy)
{
    sl_ints room = reach - dy * dy;
    return sl_lanes_root(sl_lanes_max(room, sl_lanes_of(0))) | (room >> 31);
}

#endif
