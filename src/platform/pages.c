#include "platform/pages.h"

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
