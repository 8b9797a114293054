/* The inside of a pool: rounds of jobs, and tasks that run beside their caller. Any number of
 * threads may use one pool at once, also from inside a job or a task. Nothing here allocates. */
#ifndef SL_JOBS_POOL_H
#define SL_JOBS_POOL_H

#include <sightline/pool.h>

/* `worker` is below the round's width, and no two threads in a round have the same one. */
typedef void sl_job(void *context, uint32_t job, uint32_t worker);

/* Runs jobs 0 to count - 1 on at most `width` threads, of which the caller is worker 0. It waits
 * for jobs, never for threads. What the caller wrote before is visible to the jobs, and what they
 * wrote is visible on return. A width or count of 1 wakes nobody. */
void sl_pool_run(sightline_pool *pool, uint32_t width, uint32_t count, sl_job *job, void *context);

/* The caller owns it, and keeps it in place from start to finish. */
typedef struct sl_task {
    void (*run)(void *context);
    void *context;
    struct sl_task *next; /* the pool's, from here on */
    uint32_t state;
} sl_task;

/* Offers the task to a worker. */
void sl_pool_start(sightline_pool *pool, sl_task *task);

/* Runs the task here if nobody has taken it, and otherwise helps with rounds until it is done. */
void sl_pool_finish(sightline_pool *pool, sl_task *task);

#endif
