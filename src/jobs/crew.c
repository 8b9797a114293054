#include "jobs/crew.h"

#include <ck_pr.h>

#include "jobs/pool.h"
#include "jobs/shake.h"

/* The least work that repays a thread's wake and its cold cache. */
enum { NS_PER_THREAD = 20000 };

enum { THREADS_FOR_EACH_ON_ERRAND = 4 };

/* Both atomics are relaxed: the end of the round orders them before the caller's reads. */
typedef struct crew_round {
    sl_crew_job *job;
    void *context;
    bool timed;
    uint32_t status;     /* ck_pr; the first failure */
    uint64_t longest_ns; /* ck_pr */
} crew_round;

uint32_t sl_crew_width(const sl_crew *crew, uint64_t nanoseconds)
{
    uint64_t worthwhile = SL_SHAKEN ? UINT64_MAX : nanoseconds / NS_PER_THREAD;
    return sl_max_u32(1, worthwhile < crew->threads ? (uint32_t)worthwhile : crew->threads);
}

static void note_duration(crew_round *round, uint64_t duration)
{
    uint64_t longest = ck_pr_load_64(&round->longest_ns);
    while (duration > longest &&
           !ck_pr_cas_64_value(&round->longest_ns, longest, duration, &longest)) {
    }
}

static void run_job(void *context, uint32_t job, uint32_t worker)
{
    crew_round *round = context;
    if (ck_pr_load_32(&round->status) != SIGHTLINE_OK) {
        return;
    }
    uint64_t start = round->timed ? sl_now_ns() : 0;
    sightline_status status = round->job(round->context, job, worker);
    if (round->timed) {
        note_duration(round, sl_now_ns() - start);
    }
    if (status != SIGHTLINE_OK) {
        ck_pr_cas_32(&round->status, SIGHTLINE_OK, status);
    }
}

sightline_status sl_crew_run(sl_crew *crew, uint32_t width, uint32_t count, sl_crew_job *job,
                             void *context)
{
    if (count == 0) {
        return SIGHTLINE_OK;
    }
    crew_round round = {.job = job, .context = context, .timed = crew->time_jobs};
    uint64_t start = sl_now_ns();
    sl_pool_run(crew->pool, width, count, run_job, &round);
    crew->jobs_ns += sl_now_ns() - start;
    crew->longest_jobs_ns += round.longest_ns;
    crew->threads_used = sl_max_u32(crew->threads_used, sl_min_u32(width, count));
    return (sightline_status)round.status;
}

sightline_status sl_crew_share(sl_crew *crew, uint32_t width, uint32_t batches, sl_crew_job *job,
                               void *context)
{
    uint64_t longest_before = crew->longest_jobs_ns;
    sightline_status status = sl_crew_run(crew, width, width, job, context);
    crew->longest_jobs_ns = longest_before + (crew->longest_jobs_ns - longest_before) / batches;
    return status;
}

static void add_times(sl_crew *crew, const sl_errand *errand, uint64_t start)
{
    crew->jobs_ns += sl_now_ns() - start;
    crew->longest_jobs_ns += errand->crew.longest_jobs_ns;
    crew->threads_used = sl_max_u32(crew->threads_used, errand->crew.threads_used + errand->away);
}

void sl_crew_send(sl_crew *crew, sl_errand *errand, uint64_t nanoseconds,
                  void (*run)(void *context), void *context)
{
    uint64_t start = sl_now_ns();
    errand->task = (sl_task){.run = run, .context = context};
    errand->crew = (sl_crew){.pool = crew->pool,
                             .threads = sl_max_u32(crew->threads / THREADS_FOR_EACH_ON_ERRAND, 1),
                             .time_jobs = crew->time_jobs,
                             .threads_used = 1};
    errand->away = sl_crew_width(crew, nanoseconds) > 1;
    if (errand->away) {
        sl_pool_start(crew->pool, &errand->task);
        crew->jobs_ns += sl_now_ns() - start;
    } else {
        run(context);
        add_times(crew, errand, start);
    }
}

void sl_crew_await(sl_crew *crew, sl_errand *errand)
{
    if (errand->away) {
        uint64_t start = sl_now_ns();
        sl_pool_finish(crew->pool, &errand->task);
        add_times(crew, errand, start);
        errand->away = false;
    }
}
