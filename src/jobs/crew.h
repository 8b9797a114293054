/* One world's use of a pool: how wide to run a round, its first failure, and where time went. */
#ifndef SL_JOBS_CREW_H
#define SL_JOBS_CREW_H

#include <sightline/pool.h>

#include "jobs/clock.h"
#include "jobs/tasks.h"

typedef struct sl_crew {
    sightline_pool *pool;
    uint32_t threads;  /* that this step may use */
    uint32_t job_size; /* see sightline_world_options */
    bool time_jobs;
    /* Of this step. */
    uint32_t threads_used;
    uint64_t jobs_ns;         /* the wall time of its rounds */
    uint64_t longest_jobs_ns; /* the sum of each round's longest job, with time_jobs */
} sl_crew;

typedef sightline_status sl_crew_job(void *context, uint32_t job, uint32_t worker);

/* The threads worth waking for work that takes one thread about `nanoseconds`: 1 for a small
 * round, and never above crew->threads. The estimate must come from counts, not from a clock. */
uint32_t sl_crew_width(const sl_crew *crew, uint64_t nanoseconds);

/* As sl_pool_run. Returns a failure if any job did, and then some jobs may not have run. */
sightline_status sl_crew_run(sl_crew *crew, uint32_t width, uint32_t count, sl_crew_job *job,
                             void *context);

/* One job for each of `width` workers, which share `batches` pieces of work among themselves. What
 * more threads could not shorten is then a batch, so the mean batch counts as the longest job. */
sightline_status sl_crew_share(sl_crew *crew, uint32_t width, uint32_t batches, sl_crew_job *job,
                               void *context);

/* Work that splits badly, and so runs beside the crew's next rounds, on a few threads. */
typedef struct sl_errand {
    sl_task task;
    sl_crew crew; /* for its own rounds */
    bool away;
} sl_errand;

/* Runs it here and now unless its `nanoseconds` repay another thread. */
void sl_crew_send(sl_crew *crew, sl_errand *errand, uint64_t nanoseconds,
                  void (*run)(void *context), void *context);

/* Afterwards what it wrote is visible. The errand need not be away. */
void sl_crew_await(sl_crew *crew, sl_errand *errand);

#endif
