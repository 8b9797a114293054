/* The inside of a pool: rounds of jobs, and tasks that run beside their caller. Any number of
 * threads may use one pool at once, also from inside a job or a task. Nothing here allocates. */
#ifndef SL_JOBS_POOL_H
#define SL_JOBS_POOL_H

#include <sightline/pool.h>

#include "jobs/rounds.h"
#include "jobs/tasks.h"

/* Runs jobs 0 to count - 1 on at most `width` threads, of which the caller is worker 0. It waits
 * for jobs, never for threads. What the caller wrote before is visible to the jobs, and what they
 * wrote is visible on return. A width or count of 1 wakes nobody. Jobs run in no
 * particular order, even then. */
void sl_pool_run(sightline_pool *pool, uint32_t width, uint32_t count, sl_job *job, void *context);

/* The same for a caller that must run no other round's jobs while it
 * waits: those may call back into the host. */
void sl_pool_run_aloof(sightline_pool *pool, uint32_t width, uint32_t count, sl_job *job,
                       void *context);

/* Offers the task to a worker. */
void sl_pool_start(sightline_pool *pool, sl_task *task);

/* Runs the task here if nobody has taken it, and otherwise helps with later rounds until it is
 * done. */
void sl_pool_finish(sightline_pool *pool, sl_task *task);

#endif
