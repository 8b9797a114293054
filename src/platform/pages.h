/* Advice to the operating system about pages of memory. */
#ifndef SL_PLATFORM_PAGES_H
#define SL_PLATFORM_PAGES_H

#include <stddef.h>

/* Asks for huge pages wherever whole ones fit in the range. The system may ignore the request. */
void sl_advise_huge_pages(void *start, size_t size);

#endif
