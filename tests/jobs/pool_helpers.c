#include "jobs/pool_helpers.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "support/testing.h"

sightline_pool *create_pool(uint32_t threads)
{
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = threads;
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    return pool;
}

uint32_t increment(atomic_uint *counter)
{
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

bool wait_for(atomic_uint *counter, uint32_t value)
{
    uint64_t deadline = sl_now_ns() + UINT64_C(60000000000);
    while (atomic_load_explicit(counter, memory_order_relaxed) < value) {
        if (sl_now_ns() > deadline) {
            return false;
        }
        sl_sleep_ns(value > 16 ? 5000000 : 100000);
    }
    return true;
}

typedef struct rendezvous {
    uint32_t threads;
    atomic_uint arrived;
    bool met[SIGHTLINE_MAX_THREADS];
} rendezvous;

static void wait_for_all_job(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    rendezvous *point = context;
    increment(&point->arrived);
    point->met[worker] = wait_for(&point->arrived, point->threads);
}

bool all_run_at_once(sightline_pool *pool, uint32_t threads)
{
    rendezvous point = {.threads = threads};
    sl_pool_run(pool, threads, threads, wait_for_all_job, &point, SL_WAIT_HELPING);
    bool all = true;
    for (uint32_t worker = 0; worker < threads; worker++) {
        all = all && point.met[worker];
    }
    return all;
}

typedef struct job_results {
    uint32_t *values;
    uint32_t jobs_of[SIGHTLINE_MAX_THREADS];
} job_results;

static void raise_value(void *context, uint32_t job, uint32_t worker)
{
    job_results *work = context;
    work->values[job] += job + 1;
    work->jobs_of[worker]++;
}

bool group_runs_correctly(sightline_pool *pool, uint32_t workers, uint32_t count)
{
    job_results work = {.values = zeroed(count + 1, sizeof *work.values)};
    for (uint32_t job = 0; job < count; job++) {
        work.values[job] = 7 * job;
    }
    sl_pool_run(pool, workers, count, raise_value, &work, SL_WAIT_HELPING);
    bool correct = work.values[count] == 0;
    for (uint32_t job = 0; job < count; job++) {
        correct = correct && work.values[job] == 8 * job + 1;
    }
    uint32_t jobs = 0;
    for (uint32_t worker = 0; worker < workers; worker++) {
        jobs += work.jobs_of[worker];
    }
    free(work.values);
    return correct && jobs == count;
}
