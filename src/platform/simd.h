/* Portable vectors of SL_VEC_LENGTH 32-bit elements, for kernels that are written once for every
 * instruction set.
 *
 * A source file first includes one of simd_scalar.h, simd_avx2.h and simd_neon.h, which defines the
 * functions that this header only declares. All other operations are the operators of C. A
 * comparison gives all ones in the elements where it holds, and 0 in the others. */
#ifndef SL_PLATFORM_SIMD_H
#define SL_PLATFORM_SIMD_H

#include "platform/assert.h"
#include "platform/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef SL_VEC_LENGTH
#define SL_VEC_LENGTH 4
#endif

/* These types may alias any other, because the kernels reuse one scratch buffer for several
 * types. */
typedef uint32_t sl_vec_u32 SL_VECTOR(4 * SL_VEC_LENGTH);
typedef uint16_t sl_vec_u16 SL_VECTOR(4 * SL_VEC_LENGTH);
typedef int32_t sl_vec_i32 SL_VECTOR(4 * SL_VEC_LENGTH);
typedef float sl_vec_f32 SL_VECTOR(4 * SL_VEC_LENGTH);

/* Returns a mask in which bit i is set if element i of the comparison holds. */
SL_INLINE uint32_t sl_vec_mask(sl_vec_i32 comparison);
/* Returns the elements in reverse order. */
SL_INLINE sl_vec_u32 sl_vec_reverse(sl_vec_u32 vector);
/* Returns the elements from index `last` down to 0. The rest of the result is unspecified. */
SL_INLINE sl_vec_u32 sl_vec_reverse_from(sl_vec_u32 vector, int32_t last);
/* Returns, in each element, the low 16 bits of `low` and the high 16 bits of `high`. */
SL_INLINE sl_vec_u32 sl_vec_join_halves(sl_vec_u32 low, sl_vec_u32 high);
/* Reverses the 32 bits of each element. */
SL_INLINE sl_vec_u32 sl_vec_reverse_bits(sl_vec_u32 vector);
/* Moves each element up by one index, and puts the last element of `previous` at index 0. */
SL_INLINE sl_vec_u32 sl_vec_shift_in(sl_vec_u32 previous, sl_vec_u32 vector);
/* Sets, in each element, the bits whose index is at least `first`, which may be any number. */
SL_INLINE sl_vec_u32 sl_vec_bits_from(sl_vec_i32 first);
SL_INLINE sl_vec_i32 sl_vec_min(sl_vec_i32 a, sl_vec_i32 b);
SL_INLINE sl_vec_i32 sl_vec_max(sl_vec_i32 a, sl_vec_i32 b);
SL_INLINE sl_vec_f32 sl_vec_max_f32(sl_vec_f32 a, sl_vec_f32 b);
SL_INLINE sl_vec_f32 sl_vec_select(sl_vec_i32 comparison, sl_vec_f32 if_true, sl_vec_f32 if_false);
/* Returns the square roots, rounded down. They are exact for inputs from 0 to 2^21. */
SL_INLINE sl_vec_i32 sl_vec_isqrt(sl_vec_i32 squares);
/* Compares 32 values, and sets bit i if values[i] + addends[i] is above `limit`. The limit must be
 * below UINT16_MAX, and `addends` may be NULL. */
SL_INLINE uint32_t sl_mask_above(const uint16_t *values, const uint16_t *addends, uint16_t limit);
/* Returns a mask in which bit i, of 32, is bit number `flag` of bytes[i]. */
SL_INLINE uint32_t sl_mask_of_flag(const uint8_t *bytes, uint32_t flag);
/* Writes 8 groups of 4 values. Group i is rows[0][i], rows[1][-i], rows[2][i] and rows[3][-i].
 * `groups` must be aligned to a vector. */
SL_INLINE void sl_interleave_mirrored(const uint16_t *const *rows, uint16_t *groups);
/* Loads the 4 values at `first` and, if the vector has 8 elements, the 4 at `second`. */
SL_INLINE sl_vec_i32 sl_vec_load_widened(const uint16_t *first, const uint16_t *second);

/* Loads and stores need no alignment. */
SL_INLINE sl_vec_u32 sl_vec_load(const void *source)
{
    sl_vec_u32 vector;
    memcpy(&vector, source, sizeof vector);
    return vector;
}

SL_INLINE void sl_vec_store(uint32_t *destination, sl_vec_u32 vector)
{
    memcpy(destination, &vector, sizeof vector);
}

SL_INLINE sl_vec_i32 sl_vec_broadcast(int32_t value)
{
    return (sl_vec_i32){0} + value;
}

/* Returns `first`, `first` + 1, and so on. */
SL_INLINE sl_vec_i32 sl_vec_iota(int32_t first)
{
    static const int32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return (sl_vec_i32)sl_vec_load(indices) + first;
}

SL_INLINE bool sl_vec_any(sl_vec_u32 vector)
{
    return sl_vec_mask(vector == 0) != (1U << SL_VEC_LENGTH) - 1;
}

#endif
