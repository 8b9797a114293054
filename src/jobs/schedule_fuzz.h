/* Schedule fuzzing. A test build that defines SL_SCHEDULE_FUZZ pauses threads at random and
 * shuffles jobs, so that two cores meet the interleavings of many. In any other build all of this
 * compiles to nothing. */
#ifndef SL_JOBS_SCHEDULE_FUZZ_H
#define SL_JOBS_SCHEDULE_FUZZ_H

#include "base/hash.h"
#include "platform/clock.h"
#include "platform/thread.h"

#ifdef SL_SCHEDULE_FUZZ
enum { SL_FUZZING_SCHEDULE = 1 };
#else
enum { SL_FUZZING_SCHEDULE = 0 };
#endif

/* Returns a random number, or 0 when fuzzing is off. It comes from the clock, because no seed could
 * repeat a schedule. */
static inline uint64_t sl_fuzz_random(void)
{
    return SL_FUZZING_SCHEDULE ? sl_mix(sl_now_ns(), 0) : 0;
}

/* Yields or sleeps now and then. */
static inline void sl_fuzz_pause(void)
{
    if (!SL_FUZZING_SCHEDULE) {
        return;
    }
    uint64_t random = sl_fuzz_random();
    if (random % 256 == 0) {
        sl_sleep_ns((uint32_t)(random >> 32) % 50000);
    } else if (random % 16 == 0) {
        sl_thread_yield();
    }
}

/* Returns the job to run in place of job `nth`. Each seed gives a permutation of 0 to count - 1. */
static inline uint32_t sl_fuzz_job_order(uint32_t nth, uint32_t count, uint32_t seed)
{
    if (!SL_FUZZING_SCHEDULE) {
        return nth;
    }
    /* The strides are primes above any count, so none has a factor in common with it. */
    static const uint64_t strides[] = {4294967311, 4294967357, 4294967371, 4294967377,
                                       4294967387, 4294967389, 4294967459, 4294967477};
    return (uint32_t)((nth * (strides[seed % 8] % count) + seed / 8) % count);
}

#endif
