/* Integer operations that processors have and standard C lacks. */
#ifndef SL_PLATFORM_INTRINSICS_H
#define SL_PLATFORM_INTRINSICS_H

#include "platform/assert.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns the index of the lowest set bit. */
static inline uint32_t sl_lowest_bit(uint64_t bits)
{
    SL_ASSERT(bits != 0);
    return (uint32_t)__builtin_ctzll(bits);
}

/* Returns the index of the highest set bit. */
static inline uint32_t sl_highest_bit(uint64_t bits)
{
    SL_ASSERT(bits != 0);
    return 63 - (uint32_t)__builtin_clzll(bits);
}

/* Replaces each byte by the number of its bits that are set. */
static inline uint64_t sl_count_bits_by_byte(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
}

static inline uint32_t sl_count_bits(uint64_t bits)
{
#if defined(__x86_64__) && !defined(__POPCNT__)
    /* Without the instruction, the builtin would be a call into the compiler's runtime. */
    return (uint32_t)(sl_count_bits_by_byte(bits) * UINT64_C(0x0101010101010101) >> 56);
#else
    return (uint32_t)__builtin_popcountll(bits);
#endif
}

/* Does what sl_multiply_wide does, from the products of 32-bit halves. No sum here overflows. */
static inline uint64_t sl_multiply_wide_by_halves(uint64_t a, uint64_t b, uint64_t *high)
{
    uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    uint64_t first_middle = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    uint64_t second_middle = (a & UINT32_MAX) * (b >> 32) + (first_middle & UINT32_MAX);
    *high = (a >> 32) * (b >> 32) + (first_middle >> 32) + (second_middle >> 32);
    return second_middle << 32 | (low & UINT32_MAX);
}

/* Returns the low 64 bits of a * b, and stores the high 64 bits in `*high`. */
static inline uint64_t sl_multiply_wide(uint64_t a, uint64_t b, uint64_t *high)
{
#if defined(__SIZEOF_INT128__) && !defined(__wasm__)
    __extension__ typedef unsigned __int128 wide;
    wide product = (wide)a * b;
    *high = (uint64_t)(product >> 64);
    return (uint64_t)product;
#else
    /* WebAssembly has the type, but multiplies it by a call into the compiler's runtime. */
    return sl_multiply_wide_by_halves(a, b, high);
#endif
}

/* These two store the result, and return true if it did not fit. */
static inline bool sl_add_overflows(uint64_t a, uint64_t b, uint64_t *sum)
{
    return __builtin_add_overflow(a, b, sum);
}

static inline bool sl_multiply_overflows(uint64_t a, uint64_t b, uint64_t *product)
{
    return __builtin_mul_overflow(a, b, product);
}

#endif
