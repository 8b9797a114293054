/* The fences with which the pool passes work between threads. They are those of platform/atomic.h,
 * with a pause for schedule fuzzing on the outer side of each. */
#ifndef SL_JOBS_HANDOFF_H
#define SL_JOBS_HANDOFF_H

#include "jobs/schedule_fuzz.h"
#include "platform/atomic.h"

static inline void sl_handoff_release(void *channel)
{
    sl_fuzz_pause();
    sl_fence_release(channel);
}

static inline void sl_handoff_acquire(void *channel)
{
    sl_fence_acquire(channel);
    sl_fuzz_pause();
}

#endif
