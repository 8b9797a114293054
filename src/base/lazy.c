#include "base/lazy.h"

sightline_status sl_lazy_create(sl_memory *memory, sl_memory_tag tag, size_t size, void *place)
{
    void *block = NULL;
    SL_TRY(sl_allocate(memory, tag, 1, size, &block));
    /* The zeroes must be visible before the pointer is. */
    sl_fence_release(block);
    if (!ck_pr_cas_ptr(place, NULL, block)) {
        sl_release(memory, block);
    }
    return SIGHTLINE_OK;
}
