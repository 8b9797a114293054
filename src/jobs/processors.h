/* How many processors this thread may use. */
#ifndef SL_JOBS_PROCESSORS_H
#define SL_JOBS_PROCESSORS_H

#include <stdint.h>

/* At least 1. */
uint32_t sl_affinity_processors(void);

/* The processor that this thread is on, or UINT32_MAX. */
uint32_t sl_current_processor(void);

/* Moves this thread to another of its processors if it is on that one. Its affinity ends as it was.
 */
void sl_leave_processor(uint32_t processor);

/* The least CPU quota of this process's control groups (v1 and v2) and their parents, rounded up
 * to whole processors; UINT32_MAX if there is none. `root` is put before every path: "" for the
 * real ones. */
uint32_t sl_quota_processors(const char *root);

/* The lesser of the two, and at most SIGHTLINE_MAX_THREADS. */
uint32_t sl_usable_processors(uint32_t affinity, const char *root);

#endif
