/* Sorts words in room that was taken before, which qsort does not promise to do. */
#ifndef SL_WIRE_KEY_SORT_H
#define SL_WIRE_KEY_SORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A word is a key, above the index of whatever the key belongs to. */
static inline uint64_t sl_sort_word(uint32_t key, size_t index)
{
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

/* Whether the item with index `a` goes before the one with index `b`. */
typedef bool sl_precedes(const void *items, uint32_t a, uint32_t b);

/* `words` has room for twice `count`. Equal keys go by `precedes` if there is one, and otherwise
 * stay in the order that they had. */
void sl_sort_words(uint64_t *words, size_t count, sl_precedes *precedes, const void *items);

#endif
