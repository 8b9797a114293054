/* The two things that jobs of one round do to the same memory without a lock: set a bit, and put
 * a block in place on first use. */
#ifndef SL_BASE_SHARED_H
#define SL_BASE_SHARED_H

#include "base/bits.h"
#include "base/memory.h"
#include "base/sanitizer.h"

#include <ck_pr.h>

/* Returns whether the bit seemed clear. Relaxed: the end of the round orders it. The load spares
 * the locked write, and the cache line, when many jobs set the same bit. */
static inline bool sl_shared_mark(uint64_t *words, size_t index)
{
    uint64_t *word = &words[index / 64];
    if ((ck_pr_load_64(word) & sl_bit(index)) != 0) {
        return false;
    }
    ck_pr_or_64(word, sl_bit(index));
    return true;
}

/* The block at `*place`, or NULL. `place` is the address of an object pointer. */
static inline void *sl_shared_get(const void *place)
{
    void *block = ck_pr_load_ptr((void *const *)place);
    /* Pairs with the release in sl_shared_make: the block's first contents are visible. */
    ck_pr_fence_acquire();
    sl_sanitizer_acquire(block);
    return block;
}

/* Puts `size` zero bytes at `*place`, unless another thread does so first. */
sightline_status sl_shared_make(sl_memory *memory, sl_account account, size_t size, void *place);

/* sl_shared_get into `*block`, after sl_shared_make if there is nothing yet. */
static inline sightline_status sl_shared_need(sl_memory *memory, sl_account account, size_t size,
                                              void *place, void **block)
{
    *block = sl_shared_get(place);
    if (*block == NULL) {
        SL_TRY(sl_shared_make(memory, account, size, place));
        *block = sl_shared_get(place);
    }
    return SIGHTLINE_OK;
}

#endif
