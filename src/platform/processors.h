/* How many processors the calling thread may use, and which one it runs on. The count takes in both
 * the thread's affinity mask and the CPU quota of its container. Nothing here changes a mask:
 * that is the host's choice, and system-call filters commonly forbid it. */
#ifndef SL_PLATFORM_PROCESSORS_H
#define SL_PLATFORM_PROCESSORS_H

#include <stdint.h>

/* A zeroed set is empty. */
typedef struct sl_processor_set {
    uint64_t words[8192 / 64];
} sl_processor_set;

/* Returns the processor that this thread is on, or UINT32_MAX if the system does not say. */
uint32_t sl_current_processor(void);

/* Adds a result of sl_current_processor to the set. */
void sl_processor_set_add(sl_processor_set *set, uint32_t processor);

/* Adds this thread's affinity mask to the set, and returns the set's size, which is at least 1. */
uint32_t sl_processor_set_add_affinity(sl_processor_set *set);

/* Returns the number of processors in this thread's affinity mask, which is at least 1. */
uint32_t sl_affinity_processors(void);

/* Returns the least of `affinity`, SIGHTLINE_MAX_THREADS and sl_cpu_quota(root). */
uint32_t sl_usable_processors(uint32_t affinity, const char *root);

#endif
