/* A bitset is an array of 64-bit words that the caller owns. Index i is bit i % 64 of word i / 64.
 * None of these functions is atomic; atomic_bitset.h has one that is. */
#ifndef SL_BASE_BITSET_H
#define SL_BASE_BITSET_H

#include "base/integers.h"
#include "platform/compiler.h"
#include "platform/intrinsics.h"

/* Returns the mask of an index within its word. */
static inline uint64_t sl_bit(size_t index)
{
    return UINT64_C(1) << (index % 64);
}

/* Returns the number of words in a bitset of that many bits. */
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

static inline void sl_bitset_remove(uint64_t *words, size_t index)
{
    words[index / 64] &= ~sl_bit(index);
}

static inline void sl_bitset_set(uint64_t *words, size_t index, bool on)
{
    words[index / 64] = (words[index / 64] & ~sl_bit(index)) | (on ? sl_bit(index) : 0);
}

/* Returns a mask of the lowest `count` bits, of which there are 1 to 64. */
static inline uint64_t sl_low_bits(uint32_t count)
{
    return UINT64_MAX >> (64 - count);
}

#endif
