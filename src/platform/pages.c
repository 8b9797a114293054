#include "platform/pages.h"

#if defined(__linux__)

#include <errno.h>
#include <sys/mman.h>

void *sl_map_huge_pages(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return NULL;
    }
    /* A kernel without huge pages refuses the advice, which is no error of the host's. */
    int host_errno = errno;
    (void)madvise(start, size, MADV_HUGEPAGE);
    errno = host_errno;
    return start;
}

void sl_unmap_pages(void *start, size_t size)
{
    (void)munmap(start, size);
}

#else

#include <stdlib.h>

/* The other systems take no such advice, and their calloc gets large blocks from the system. */
void *sl_map_huge_pages(size_t size)
{
    return calloc(1, size);
}

void sl_unmap_pages(void *start, size_t size)
{
    (void)size;
    free(start);
}

#endif
