/* The one parallel-for, through which every phase runs its jobs on the pool.
 *
 * A job is a range of `grain` consecutive indices, and a loop uses no more threads than it has
 * jobs. So the grain decides whether a loop is worth splitting: a loop of one job runs on its
 * caller and wakes nobody. A thread should get about 20 microseconds of work to amortize its waking
 * and its cold cache, and each caller's *_PER_JOB constant is that much of its own work. Grains
 * come from counts and never from a clock, so a step allocates the same memory in every run. */
#ifndef SL_JOBS_PARALLEL_FOR_H
#define SL_JOBS_PARALLEL_FOR_H

#include "base/integers.h"
#include "base/status.h"
#include "jobs/pool.h"

/* A dispatcher holds one caller's settings and statistics for its loops. Only one thread at a time
 * may use it. */
typedef struct sl_dispatcher {
    sightline_pool *pool;
    uint32_t threads; /* No loop uses more threads than this. */
    sl_wait_mode wait_mode;
    bool time_jobs;
    /* Each loop adds to these statistics, and the dispatcher's owner resets them. A loop that asks
     * for only one thread is serial, and adds no time. */
    uint32_t threads_used;    /* This is the most threads that any loop asked for. */
    uint64_t loops_ns;        /* This is the wall time of the loops. */
    uint64_t longest_jobs_ns; /* With `time_jobs`, this sums the longest job of each loop. */
} sl_dispatcher;

typedef struct sl_job {
    sl_range range;  /* The job handles these indices. */
    uint32_t index;  /* The jobs are numbered from 0, in the order of their ranges. */
    uint32_t worker; /* Jobs that run at the same time have different workers, below `threads`. */
} sl_job;

typedef sightline_status sl_job_function(void *context, sl_job job);

/* Returns a dispatcher that may use all the threads of the pool. */
static inline sl_dispatcher sl_dispatcher_for(sightline_pool *pool)
{
    return (sl_dispatcher){.pool = pool, .threads = sightline_pool_threads(pool)};
}

/* Cuts the indices below `count` into sl_divide_up(count, grain) jobs, and runs them in any order.
 * What the caller wrote before is visible to the jobs, and what they wrote is visible on return. If
 * a job fails, the call returns its status, and other jobs may not have run. A profiler shows the
 * loop by `name`, which must be a string literal. */
sightline_status sl_parallel_for(sl_dispatcher *dispatcher, const char *name, uint32_t count,
                                 uint32_t grain, sl_job_function *run, void *context);

/* Returns the grain for a loop over `count` indices that hold `work` units of work between them,
 * such as the set bits in that many words. Each job gets at least `work_per_job` units on average,
 * and each thread gets enough jobs to balance the load. */
uint32_t sl_grain_for(const sl_dispatcher *dispatcher, uint32_t count, uint64_t work,
                      uint32_t work_per_job);

/* Returns how many threads would each get `work_per_job` units of the work: at least 1. A loop
 * whose jobs each have a fixed cost, such as a private buffer, runs that many jobs and no more. */
uint32_t sl_workers_for(const sl_dispatcher *dispatcher, uint64_t work, uint32_t work_per_job);

#endif
