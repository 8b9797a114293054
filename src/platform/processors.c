#include "platform/processors.h"

#include "platform/cpu_quota.h"
#include "platform/intrinsics.h"

#include <errno.h>
#include <limits.h>

#include <sightline/pool.h>

/* Each system defines sl_current_processor, and read_affinity. That function writes this thread's
 * affinity mask to an empty set, and returns false if the system does not say. */
#if defined(__linux__)

#include <sched.h>

uint32_t sl_current_processor(void)
{
    return (uint32_t)sched_getcpu();
}

static bool read_affinity(sl_processor_set *mask)
{
    /* A cpu_set_t holds only 1,024 processors, and the call would fail on a machine with more. */
    return sched_getaffinity(0, sizeof *mask, (cpu_set_t *)mask) == 0;
}

#elif defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Windows numbers processors within groups of up to 64, so each group is one word of a set. */
uint32_t sl_current_processor(void)
{
    PROCESSOR_NUMBER processor;
    GetCurrentProcessorNumberEx(&processor);
    return processor.Group * 64U + processor.Number;
}

static bool read_affinity(sl_processor_set *mask)
{
    GROUP_AFFINITY affinity;
    if (!GetThreadGroupAffinity(GetCurrentThread(), &affinity) ||
        affinity.Group >= sizeof mask->words / sizeof mask->words[0]) {
        return false;
    }
    mask->words[affinity.Group] = affinity.Mask;
    return true;
}

#else

#include <unistd.h>

/* macOS and WASI have no affinity, so a thread may run on every processor. WASI counts one. */
uint32_t sl_current_processor(void)
{
    return UINT32_MAX;
}

static bool read_affinity(sl_processor_set *mask)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    for (long i = 0; i < count; i++) {
        sl_processor_set_add(mask, (uint32_t)i);
    }
    return count > 0;
}

#endif

void sl_processor_set_add(sl_processor_set *set, uint32_t processor)
{
    if (processor < sizeof set->words * CHAR_BIT) {
        set->words[processor / 64] |= UINT64_C(1) << processor % 64;
    }
}

uint32_t sl_processor_set_add_affinity(sl_processor_set *set)
{
    sl_processor_set mask = {{0}};
    if (!read_affinity(&mask)) {
        sl_processor_set_add(&mask, sl_current_processor());
    }
    uint32_t count = 0;
    for (size_t i = 0; i < sizeof set->words / sizeof set->words[0]; i++) {
        set->words[i] |= mask.words[i];
        count += sl_count_bits(set->words[i]);
    }
    return count > 0 ? count : 1;
}

uint32_t sl_affinity_processors(void)
{
    return sl_processor_set_add_affinity(&(sl_processor_set){{0}});
}

uint32_t sl_usable_processors(uint32_t affinity, const char *root)
{
    uint32_t quota = sl_cpu_quota(root);
    uint32_t usable = affinity < quota ? affinity : quota;
    return usable < SIGHTLINE_MAX_THREADS ? usable : SIGHTLINE_MAX_THREADS;
}

uint32_t sightline_default_threads(void)
{
    /* Some of the files that are tried never exist, which is no error of the host's. */
    int host_errno = errno;
    uint32_t threads = sl_usable_processors(sl_affinity_processors(), "");
    errno = host_errno;
    return threads;
}
