/* How the matrix cuts its work into parts. The parts own memory, so their number follows from the
 * estimated work alone and not from the thread count. sl_parallel_for then groups them into jobs.
 */
#ifndef SL_MATRIX_WORK_SPLIT_H
#define SL_MATRIX_WORK_SPLIT_H

#include "jobs/parallel_for.h"

/* The matrix estimates its work in nanoseconds on one thread. */
enum { SL_MATRIX_WORK_PER_JOB = 20000, SL_MATRIX_WORK_PER_PART = 25000 };

typedef sightline_status sl_part_function(void *context, uint32_t part, uint32_t worker);

typedef struct sl_part_loop {
    sl_part_function *run;
    void *context;
} sl_part_loop;

static inline sightline_status sl_parts_job(void *context, sl_job job)
{
    const sl_part_loop *loop = context;
    for (uint32_t part = job.range.begin; part < job.range.end; part++) {
        SL_TRY(loop->run(loop->context, part, job.worker));
    }
    return SIGHTLINE_OK;
}

/* Runs `count` parts that hold that much work in all. */
static inline sightline_status sl_run_parts(sl_dispatcher *dispatcher, uint64_t work,
                                            uint32_t count, sl_part_function *run, void *context)
{
    uint32_t grain = sl_grain_for(dispatcher, count, work, SL_MATRIX_WORK_PER_JOB);
    return sl_parallel_for(dispatcher, count, grain, sl_parts_job, &(sl_part_loop){run, context});
}

/* Returns the number of parts to cut that much work into, from 1 to `max_parts`. */
static inline uint32_t sl_parts_for(uint64_t work, uint32_t max_parts)
{
    uint64_t parts = work / SL_MATRIX_WORK_PER_PART + 1;
    return parts < max_parts ? (uint32_t)parts : max_parts;
}

/* Returns the first of `count` items that belongs to a part. `part` may equal `parts`. */
static inline uint32_t sl_part_start(uint32_t count, uint32_t parts, uint32_t part)
{
    return (uint32_t)((uint64_t)count * part / parts);
}

#endif
