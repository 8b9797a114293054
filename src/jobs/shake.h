/* A test build (SL_SHAKE) disturbs the schedule, so that two cores meet the interleavings of
 * many. In any other build all of this compiles to nothing. */
#ifndef SL_JOBS_SHAKE_H
#define SL_JOBS_SHAKE_H

#include <sched.h>

#include "base/bits.h"
#include "jobs/clock.h"

#ifdef SL_SHAKE
enum { SL_SHAKEN = 1 };
#else
enum { SL_SHAKEN = 0 };
#endif

/* Unseeded: no seed could repeat a schedule. */
static inline uint64_t sl_shake_random(void)
{
    return sl_mix(sl_now_ns(), 0);
}

/* Now and then yields, or sleeps. */
static inline void sl_shake(void)
{
    if (!SL_SHAKEN) {
        return;
    }
    uint64_t random = sl_shake_random();
    if (random % 256 == 0) {
        sl_sleep_ns((uint32_t)(random >> 32) % 50000);
    } else if (random % 16 == 0) {
        sched_yield();
    }
}

/* The job for the nth claim of a round: for each `salt`, a permutation of 0 to count - 1. */
static inline uint32_t sl_shake_order(uint32_t nth, uint32_t count, uint32_t salt)
{
    if (!SL_SHAKEN) {
        return nth;
    }
    /* Primes above any count, so that each has no factor in common with it. */
    static const uint64_t strides[] = {4294967311, 4294967357, 4294967371, 4294967377,
                                       4294967387, 4294967389, 4294967459, 4294967477};
    return (uint32_t)((nth * (strides[salt % 8] % count) + salt / 8) % count);
}

#endif
