/* The CPU quota of this process's container. Only that of Linux's control groups is read. */
#ifndef SL_PLATFORM_CPU_QUOTA_H
#define SL_PLATFORM_CPU_QUOTA_H

#include <stdint.h>

/* Returns the least quota of this process's control groups (v1 and v2) and their parents, rounded
 * up to whole processors, or UINT32_MAX if there is none. `root` goes before every path under /proc
 * and /sys: it is "" except in tests. */
uint32_t sl_cpu_quota(const char *root);

#endif
