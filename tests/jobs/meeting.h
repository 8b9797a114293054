/* What the tests of the pool share. cmocka cannot assert off the main thread, so jobs record what
 * they see, in relaxed atomics that give ThreadSanitizer no ordering of their own. */
#ifndef TESTS_JOBS_MEETING_H
#define TESTS_JOBS_MEETING_H

#include <stdatomic.h>

#include "jobs/pool.h"

sightline_pool *pool_of(uint32_t threads);

uint32_t count_up(atomic_uint *counter);

/* False if the counter has not reached `value` after a time that only a hang exceeds. */
bool wait_for(atomic_uint *counter, uint32_t value);

/* Runs a round whose jobs end only when `threads` of them are running at once, each with a worker
 * index of its own. */
bool all_meet(sightline_pool *pool, uint32_t threads);

/* Runs a round over plain memory. True if each job ran once, saw what the caller had written, and
 * had a worker index below the width to itself. */
bool round_is_sound(sightline_pool *pool, uint32_t width, uint32_t count);

#endif
