/* Setting bits in a bitset that several jobs of one parallel-for fill together. The operations are
 * relaxed: the end of the parallel-for makes the result visible to its caller. */
#ifndef SL_BASE_ATOMIC_BITSET_H
#define SL_BASE_ATOMIC_BITSET_H

#include "base/bitset.h"
#include "platform/atomic.h"

/* Sets `bits` in the word, and returns whether any seemed clear. Two racing callers may both get
 * true. Loading first avoids the locked write, and keeps the cache line shared, when many jobs set
 * the same bits. */
static inline bool sl_atomic_set_bits(uint64_t *word, uint64_t bits)
{
    if ((ck_pr_load_64(word) & bits) == bits) {
        return false;
    }
    ck_pr_or_64(word, bits);
    return true;
}

static inline bool sl_atomic_bitset_add(uint64_t *words, size_t index)
{
    return sl_atomic_set_bits(&words[index / 64], sl_bit(index));
}

#endif
