/* How the matrix runs its rounds of jobs. */
#ifndef SL_MATRIX_ROUNDS_H
#define SL_MATRIX_ROUNDS_H

#include "jobs/crew.h"

/* Runs `count` jobs that take one thread about `nanoseconds` in all. No job means no round. */
static inline sightline_status sl_share_out(sl_crew *crew, uint64_t nanoseconds, uint32_t count,
                                            sl_crew_job *job, void *context)
{
    if (count == 0) {
        return SIGHTLINE_OK;
    }
    return sl_crew_run(crew, sl_crew_width(crew, nanoseconds), count, job, context);
}

/* The jobs to cut that much work into: at least 1 and at most `most`. It does not depend on the
 * threads, because the memory that a step needs depends on it. */
static inline uint32_t sl_jobs_for(uint64_t nanoseconds, uint32_t most)
{
    uint64_t jobs = nanoseconds / 25000 + 1;
    return jobs < most ? (uint32_t)jobs : most;
}

/* Where job `job` of `jobs` starts among `count` items. */
static inline uint32_t sl_job_start(uint32_t count, uint32_t jobs, uint32_t job)
{
    return (uint32_t)((uint64_t)count * job / jobs);
}

#endif
