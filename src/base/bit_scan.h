/* An iterator over the set bits of a bitset, in rising order. It borrows the bitset, and reads each
 * word once, when it reaches that word. */
#ifndef SL_BASE_BIT_SCAN_H
#define SL_BASE_BIT_SCAN_H

#include "base/bitset.h"

typedef struct sl_scan {
    const uint64_t *words;
    uint64_t bits;      /* These bits of word `next - 1` have not been returned yet. */
    uint32_t next, end; /* The words from `next` up to `end` have not been read yet. */
} sl_scan;

/* Starts a scan of a range of words. */
static inline sl_scan sl_scan_words(const uint64_t *words, sl_range range)
{
    SL_ASSERT(range.begin <= range.end);
    return (sl_scan){words, 0, range.begin, range.end};
}

/* Starts a scan of a whole bitset of that many bits. */
static inline sl_scan sl_scan_all(const uint64_t *words, size_t bits)
{
    return sl_scan_words(words, (sl_range){0, (uint32_t)sl_words_for(bits)});
}

/* Stores the index of the next set bit, or returns false if there is none. */
static inline bool sl_scan_next(sl_scan *scan, uint32_t *index)
{
    while (scan->bits == 0) {
        if (scan->next == scan->end) {
            return false;
        }
        scan->bits = scan->words[scan->next++];
    }
    *index = (scan->next - 1) * 64 + sl_lowest_bit(scan->bits);
    scan->bits &= scan->bits - 1;
    return true;
}

/* Lists the set bits of as many whole words as are sure to fit in `capacity` indices, and returns
 * how many it listed: 0 only at the end. A loop over such a list has no branch to mispredict, so
 * its cache misses overlap. One scan uses either this function or sl_scan_next. */
static inline uint32_t sl_scan_fill(sl_scan *scan, uint32_t *indices, uint32_t capacity)
{
    SL_ASSERT(capacity >= 64 && scan->bits == 0);
    sl_scan local = *scan;
    uint32_t *to = indices;
    while (indices + capacity - to >= 64 && local.next < local.end) {
        uint32_t first = local.next * 64;
        for (uint64_t bits = local.words[local.next++]; bits != 0; bits &= bits - 1) {
            *to++ = first + sl_lowest_bit(bits);
        }
    }
    *scan = local;
    return (uint32_t)(to - indices);
}

#endif
