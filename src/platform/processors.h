/* How many processors the calling thread may use, and which one it runs on. The count takes in both
 * the thread's affinity mask and the CPU quota of its container. */
#ifndef SL_PLATFORM_PROCESSORS_H
#define SL_PLATFORM_PROCESSORS_H

#include <stdint.h>

/* Returns the number of processors in this thread's affinity mask, which is at least 1. */
uint32_t sl_affinity_processors(void);

/* Returns the processor that this thread is on, or UINT32_MAX if the system does not say. */
uint32_t sl_current_processor(void);

/* Moves this thread to another of its processors if it is on `processor`. The thread's affinity
 * mask is the same afterwards. */
void sl_leave_processor(uint32_t processor);

/* Returns the least of `affinity`, SIGHTLINE_MAX_THREADS, and the CPU quotas of this process's
 * control groups (v1 and v2) and their parents, rounded up to whole processors. `root` goes before
 * every path under /proc and /sys: it is "" except in tests. */
uint32_t sl_usable_processors(uint32_t affinity, const char *root);

#endif
