/* This is a stable sort of 64-bit words by their high 32 bits. Unlike qsort, it never allocates:
 * the caller provides the scratch memory, so the sort cannot fail and stays within the budget. */
#ifndef SL_BASE_KEY_SORT_H
#define SL_BASE_KEY_SORT_H

#include "platform/assert.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Packs a key with the index of the item that has it. */
static inline uint64_t sl_sort_word(uint32_t key, size_t index)
{
    SL_ASSERT(index <= UINT32_MAX);
    return (uint64_t)key << 32 | index;
}

static inline uint32_t sl_word_key(uint64_t word)
{
    return (uint32_t)(word >> 32);
}

static inline uint32_t sl_word_index(uint64_t word)
{
    return (uint32_t)word;
}

/* A tie-breaker returns whether the item with index `a` goes before the one with index `b`. */
typedef bool sl_precedes(const void *items, uint32_t a, uint32_t b);

/* Sorts `count` words by key. The array must have room for twice as many. Words with equal keys
 * are ordered by `precedes`, which may be NULL, and otherwise keep their order. */
void sl_sort_words(uint64_t *words, size_t count, sl_precedes *precedes, const void *items);

#endif
