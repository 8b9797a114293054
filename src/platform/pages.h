/* Memory that comes straight from the operating system, in huge pages where it has them. Advice to
 * use huge pages outlives `free`, so it must never be given for a part of the host's heap. */
#ifndef SL_PLATFORM_PAGES_H
#define SL_PLATFORM_PAGES_H

#include <stddef.h>

enum { SL_HUGE_PAGE_SIZE = 2 << 20 };

/* Maps `size` zeroed bytes, or returns NULL. The system may use ordinary pages for any part. */
void *sl_map_huge_pages(size_t size);

/* Unmaps a result of sl_map_huge_pages, given the same size. */
void sl_unmap_pages(void *start, size_t size);

#endif
