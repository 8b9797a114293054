#include "platform/pages.h"

#include <stdint.h>
#include <sys/mman.h>

void sl_advise_huge_pages(void *start, size_t size)
{
    const size_t huge = (size_t)2 << 20;
    size_t skipped = -(uintptr_t)start % huge;
    if (size >= skipped + huge) {
        (void)madvise((char *)start + skipped, (size - skipped) / huge * huge, MADV_HUGEPAGE);
    }
}
