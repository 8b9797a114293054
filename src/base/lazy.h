/* These functions allocate a block of memory on first use, on whichever thread needs it first,
 * without a lock. `place` is always the address of the object pointer that holds the block. The
 * pointer starts as NULL, and its owner releases the block with sl_release. */
#ifndef SL_BASE_LAZY_H
#define SL_BASE_LAZY_H

#include "base/memory.h"
#include "platform/atomic.h"

/* Returns the block, or NULL if no thread has created it yet. */
static inline void *sl_lazy_load(const void *place)
{
    void *block = ck_pr_load_ptr((void *const *)place);
    /* This fence pairs with the one in sl_lazy_create, and makes the block's zeroes visible. */
    sl_fence_acquire(block);
    return block;
}

/* Puts a block of `size` zero bytes in place, unless another thread does so first. */
sightline_status sl_lazy_create(sl_memory *memory, sl_memory_tag tag, size_t size, void *place);

/* Stores the block in `*block`, after creating it if there is none yet. */
static inline sightline_status sl_lazy_get(sl_memory *memory, sl_memory_tag tag, size_t size,
                                           void *place, void **block)
{
    *block = sl_lazy_load(place);
    if (*block == NULL) {
        SL_TRY(sl_lazy_create(memory, tag, size, place));
        *block = sl_lazy_load(place);
    }
    return SIGHTLINE_OK;
}

#endif
