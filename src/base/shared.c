#include "base/shared.h"

sightline_status sl_shared_make(sl_memory *memory, sl_account account, size_t size, void *place)
{
    void *block = NULL;
    SL_TRY(sl_allocate(memory, account, 1, size, &block));
    sl_sanitizer_release(block);
    /* The zeroes must be visible before the pointer is. */
    ck_pr_fence_release();
    if (!ck_pr_cas_ptr(place, NULL, block)) {
        sl_release(memory, block);
    }
    return SIGHTLINE_OK;
}
