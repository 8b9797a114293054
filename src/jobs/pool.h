/* The worker pool's internal calls: run a group of jobs, or start a task beside the caller. Any
 * number of threads may use one pool at once, also from inside a job or a task. Jobs and tasks run
 * in their caller's floating-point environment, on whichever thread. Nothing here allocates. Code
 * outside jobs/ runs jobs through sl_parallel_for. */
#ifndef SL_JOBS_POOL_H
#define SL_JOBS_POOL_H

#include "jobs/job_group.h"
#include "jobs/task_queue.h"

#include <sightline/profiler.h>

/* This says what a caller does while it waits for helpers to finish its last jobs. */
typedef enum sl_wait_mode {
    SL_WAIT_HELPING, /* The caller runs jobs of groups that opened after its own. */
    SL_WAIT_IDLE,    /* The caller runs no other job, since one might call back into the host. */
    /* This mode is for jobs that open groups themselves. The caller runs jobs of any group of the
     * other modes. No waiting caller runs this group's jobs, so they never pile up on one stack. */
    SL_WAIT_OUTERMOST
} sl_wait_mode;

/* Runs jobs 0 to job_count - 1, in no particular order, on at most `worker_count` threads, of which
 * the caller is worker 0. What the caller wrote before is visible to the jobs, and what they wrote
 * is visible on return. The call waits for jobs and never for threads, so a busy or descheduled
 * thread that has claimed nothing delays nobody. One worker or one job wakes no thread. */
void sl_pool_run(sightline_pool *pool, uint32_t worker_count, uint32_t job_count,
                 sl_group_function *run, void *context, sl_wait_mode wait_mode);

/* Returns the pool's profiler, or NULL if it has none. */
const sightline_profiler *sl_pool_profiler(const sightline_pool *pool);

/* Offers the task to the pool's threads, and returns at once. */
void sl_task_start(sightline_pool *pool, sl_task *task);

/* Returns when the task is done and what it wrote is visible. The caller runs the task itself if no
 * thread has taken it, and otherwise helps with the job groups that opened after its start. */
void sl_task_wait(sightline_pool *pool, sl_task *task);

#endif
