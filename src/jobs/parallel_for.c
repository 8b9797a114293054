#include "jobs/parallel_for.h"

#include "jobs/schedule_fuzz.h"
#include "jobs/zone.h"
#include "platform/atomic.h"

/* With this many jobs each, threads finish within a few percent of one another. */
enum { JOBS_PER_THREAD = 16 };

typedef struct parallel_loop {
    const sightline_profiler *profiler;
    const char *name;
    sl_job_function *run;
    void *context;
    uint32_t count, grain, jobs;
    bool timed;
    /* These two are relaxed atomics, which the join of the parallel-for orders before the caller's
     * reads. */
    uint32_t first_failure;
    uint64_t longest_job_ns;
} parallel_loop;

/* Returns how many jobs of the given size the work fills, from 1 to `max_jobs`. Schedule fuzzing
 * splits even the smallest loop. */
static uint32_t jobs_filled(uint64_t work, uint32_t work_per_job, uint32_t max_jobs)
{
    SL_ASSERT(work_per_job > 0 && max_jobs > 0);
    uint64_t jobs = SL_FUZZING_SCHEDULE ? max_jobs : work / work_per_job;
    return sl_max_u32(1, jobs < max_jobs ? (uint32_t)jobs : max_jobs);
}

uint32_t sl_workers_for(const sl_dispatcher *dispatcher, uint64_t work, uint32_t work_per_job)
{
    return jobs_filled(work, work_per_job, dispatcher->threads);
}

uint32_t sl_grain_for(const sl_dispatcher *dispatcher, uint32_t count, uint64_t work,
                      uint32_t work_per_job)
{
    uint32_t max_jobs = dispatcher->threads > 1 ? dispatcher->threads * JOBS_PER_THREAD : 1;
    return sl_max_u32(1, sl_divide_up(count, jobs_filled(work, work_per_job, max_jobs)));
}

static void record_duration(parallel_loop *loop, uint64_t duration)
{
    uint64_t longest = ck_pr_load_64(&loop->longest_job_ns);
    while (duration > longest &&
           !ck_pr_cas_64_value(&loop->longest_job_ns, longest, duration, &longest)) {
    }
}

static void run_job(void *context, uint32_t index, uint32_t worker)
{
    parallel_loop *loop = context;
    if (ck_pr_load_32(&loop->first_failure) != SIGHTLINE_OK) {
        return;
    }
    uint32_t begin = index * loop->grain;
    sl_job job = {{begin, begin + sl_min_u32(loop->grain, loop->count - begin)}, index, worker};
    sl_zone zone = sl_zone_begin(loop->profiler, loop->name, SIGHTLINE_ZONE_JOB, loop->jobs);
    uint64_t start = loop->timed ? sl_now_ns() : 0;
    sightline_status status = loop->run(loop->context, job);
    if (loop->timed) {
        record_duration(loop, sl_now_ns() - start);
    }
    sl_zone_end(&zone);
    if (status != SIGHTLINE_OK) {
        ck_pr_cas_32(&loop->first_failure, SIGHTLINE_OK, status);
    }
}

sightline_status sl_parallel_for(sl_dispatcher *dispatcher, const char *name, uint32_t count,
                                 uint32_t grain, sl_job_function *run, void *context)
{
    if (count == 0) {
        return SIGHTLINE_OK;
    }
    SL_ASSERT(dispatcher->threads > 0);
    uint32_t jobs = sl_divide_up(count, grain);
    uint32_t workers = sl_min_u32(dispatcher->threads, jobs);
    bool parallel = workers > 1;
    parallel_loop loop = {.profiler = sl_pool_profiler(dispatcher->pool),
                          .name = name,
                          .run = run,
                          .context = context,
                          .count = count,
                          .grain = grain,
                          .jobs = jobs,
                          .timed = parallel && dispatcher->time_jobs};
    uint64_t start = parallel ? sl_now_ns() : 0;
    sl_zone zone = sl_zone_begin(loop.profiler, name, SIGHTLINE_ZONE_LOOP, jobs);
    sl_pool_run(dispatcher->pool, workers, jobs, run_job, &loop, dispatcher->wait_mode);
    sl_zone_end(&zone);
    dispatcher->loops_ns += parallel ? sl_now_ns() - start : 0;
    dispatcher->longest_jobs_ns += loop.longest_job_ns;
    dispatcher->threads_used = sl_max_u32(dispatcher->threads_used, workers);
    /* The job that failed may have left its own text on another thread. */
    sightline_status status = (sightline_status)loop.first_failure;
    return status != SIGHTLINE_OK && parallel ? SL_FAIL(status, "%s", sightline_status_text(status))
                                              : status;
}
