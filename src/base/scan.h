/* Walks over the set bits of a bitset, whole or a share of it. */
#ifndef SL_BASE_SCAN_H
#define SL_BASE_SCAN_H

#include "base/bits.h"

typedef struct sl_span {
    uint32_t begin, end;
} sl_span;

/* Share `part` of `parts` even shares of 0 to count - 1. */
static inline sl_span sl_share(size_t count, uint32_t parts, uint32_t part)
{
    return (sl_span){(uint32_t)((uint64_t)count * part / parts),
                     (uint32_t)((uint64_t)count * (part + 1) / parts)};
}

typedef struct sl_scan {
    const uint64_t *words;
    uint64_t bits; /* what is left of the word before `next` */
    uint32_t next, end;
} sl_scan;

/* `span` counts words. Each word is read once, when the scan comes to it. */
static inline sl_scan sl_scan_words(const uint64_t *words, sl_span span)
{
    return (sl_scan){words, 0, span.begin, span.end};
}

static inline sl_scan sl_scan_all(const uint64_t *words, size_t bits)
{
    return sl_scan_words(words, (sl_span){0, (uint32_t)sl_words_for(bits)});
}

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

/* In the place of sl_scan_next: lists the indices of as many whole words as are sure to fit in
 * `most`, which is at least 64, and returns how many. A loop over such a list has no branch to
 * mispredict, so its cache misses overlap. */
static inline uint32_t sl_scan_fill(sl_scan *scan, uint32_t *indices, uint32_t most)
{
    sl_scan local = *scan;
    uint32_t *to = indices;
    while (indices + most - to >= 64 && local.next < local.end) {
        uint32_t first = local.next * 64;
        for (uint64_t bits = local.words[local.next++]; bits != 0; bits &= bits - 1) {
            *to++ = first + sl_lowest_bit(bits);
        }
    }
    *scan = local;
    return (uint32_t)(to - indices);
}

#endif
