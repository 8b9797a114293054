/* A stored pair: the other actor's seat above the answer, so that entries sort by seat. */
#ifndef SL_MATRIX_SPARSE_ENTRY_H
#define SL_MATRIX_SPARSE_ENTRY_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    SL_ENTRY_SHIFT = 3,
    SL_ENTRY_ANSWER = 3,
    SL_ENTRY_QUIET = 4 /* in a change: the pair is as visible as it was, so it is no delta */
};

static inline uint32_t sl_entry(uint32_t seat, uint32_t answer)
{
    return seat << SL_ENTRY_SHIFT | answer;
}

static inline uint32_t sl_entry_seat(uint32_t entry)
{
    return entry >> SL_ENTRY_SHIFT;
}

static inline bool sl_change_is_delta(uint32_t change)
{
    return (change & (SL_ENTRY_QUIET | SL_ENTRY_ANSWER)) - 1 < SL_ENTRY_ANSWER;
}

/* Asks for a short list ahead of its use. */
SL_PREFETCHER sl_prefetch_words(const uint32_t *words, uint32_t count)
{
    if (words) {
        SL_PREFETCH(words);
        SL_PREFETCH(words + count / 3);
        SL_PREFETCH(words + count - count / 3);
        SL_PREFETCH(words + count);
    }
}

/* Copies whole vectors of 8, and one at least. For short lists that beats a call. */
static inline void sl_copy_entries(uint32_t *to, const uint32_t *from, uint32_t count)
{
    size_t i = 0;
    do {
        memcpy(to + i, from + i, 8 * sizeof(uint32_t));
        i += 8;
    } while (i < count);
}

/* The first of the sorted entries whose seat is not below `seat`. */
static inline uint32_t sl_entries_find(const uint32_t *entries, uint32_t count, uint32_t seat)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (sl_entry_seat(entries[middle]) < seat) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

#endif
