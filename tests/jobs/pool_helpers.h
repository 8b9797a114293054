/* Helpers for the tests of the pool. cmocka cannot assert off the main thread, so jobs record what
 * they see, in relaxed atomics that give ThreadSanitizer no ordering of their own. */
#ifndef TESTS_JOBS_POOL_HELPERS_H
#define TESTS_JOBS_POOL_HELPERS_H

#include <stdatomic.h>

#include "jobs/pool.h"

sightline_pool *create_pool(uint32_t threads);

uint32_t increment(atomic_uint *counter);

/* Returns false if the counter has not reached `value` after a time that only a hang exceeds. */
bool wait_for(atomic_uint *counter, uint32_t value);

/* Runs a group whose jobs end only when `threads` of them are running at once, each with a worker
 * index of its own. */
bool all_run_at_once(sightline_pool *pool, uint32_t threads);

/* Runs a group over plain memory. Returns true if each job ran once, saw what the caller had
 * written, and had a worker index below `workers` to itself. */
bool group_runs_correctly(sightline_pool *pool, uint32_t workers, uint32_t count);

#endif
