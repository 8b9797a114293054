/* Bits, bitsets, small integer arithmetic and hashing. */
#ifndef SL_BASE_BITS_H
#define SL_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `bits` must not be 0. */
static inline uint32_t sl_lowest_bit(uint64_t bits)
{
    return (uint32_t)__builtin_ctzll(bits);
}

/* Each byte becomes the number of its bits that are set. */
static inline uint64_t sl_count_in_bytes(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
}

static inline uint32_t sl_count_bits(uint64_t bits)
{
#if defined(__x86_64__) && !defined(__POPCNT__)
    /* The builtin would be a call here. */
    return (uint32_t)(sl_count_in_bytes(bits) * UINT64_C(0x0101010101010101) >> 56);
#else
    return (uint32_t)__builtin_popcountll(bits);
#endif
}

static inline uint64_t sl_bit(size_t index)
{
    return UINT64_C(1) << (index % 64);
}

static inline size_t sl_words_for(size_t bits)
{
    return (bits + 63) / 64;
}

static inline bool sl_bitset_has(const uint64_t *words, size_t index)
{
    return (words[index / 64] & sl_bit(index)) != 0;
}

static inline void sl_bitset_add(uint64_t *words, size_t index)
{
    words[index / 64] |= sl_bit(index);
}

static inline void sl_bitset_drop(uint64_t *words, size_t index)
{
    words[index / 64] &= ~sl_bit(index);
}

static inline int32_t sl_min_i32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t sl_max_i32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline uint32_t sl_min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t sl_max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Mixes two words into one. State hashes are sums of these, so that a change is one subtraction
 * and one addition, in any order. Lockstep peers compare the results: they must never change. */
static inline uint64_t sl_mix(uint64_t a, uint64_t b)
{
    __extension__ typedef unsigned __int128 wide;
    wide product = (wide)(a ^ UINT64_C(0x9E3779B97F4A7C15)) * (b ^ UINT64_C(0xD6E8FEB86659FD93));
    uint64_t mixed = ((uint64_t)(product >> 64) ^ (uint64_t)product) * UINT64_C(0xCA5A826395121157);
    return mixed ^ (mixed >> 32);
}

#endif
