/* The worker pool decides which threads are woken, which spin and which sleep.
 *
 * A helper is one of the pool's threads while it is awake, or one call that was submitted to the
 * host's job system. No result depends on a helper turning up: a group's owner claims whatever jobs
 * are left, and a task's owner takes it back. The atomics in this file pass no data between
 * threads; those in job_group.c and task_queue.c do. */
#include "jobs/pool.h"

#include "base/integers.h"
#include "base/options.h"
#include "jobs/schedule_fuzz.h"
#include "jobs/worker_threads.h"
#include "platform/atomic.h"
#include "platform/processors.h"
#include "platform/sync.h"

enum {
    SPIN_NS = 50000, /* A thread spins for about as long as it takes to sleep and be woken. */
    BACKOFF_NS = 2000000,
    WAKES_AT_ONCE = 4 /* Each woken thread wakes more, so that no thread pays for them all. */
};

/* sightline_pool.helper_counts packs three counts into one word, so that one compare-and-swap
 * decides on a wake. Each constant is the value 1 in its count. */
enum {
    COUNT_LIMIT = 1 << 10,
    AWAKE = 1,
    SEARCHING = COUNT_LIMIT,                /* A searching helper is awake, and has no work. */
    BACKING_OFF = COUNT_LIMIT * COUNT_LIMIT /* A helper that backs off does not count as awake. */
};

struct sightline_pool {
    /* These members are atomic, and change often. */
    struct {
        _Alignas(SL_CACHE_LINE) uint32_t helper_counts;
        uint32_t sleeping_callers;
        uint32_t host_calls;      /* These calls were submitted to the host, and have not ended. */
        uint32_t waker_processor; /* A thread was last woken from this processor. It is a hint. */
    };
    /* Idle threads spin on this atomic, which changes whenever there is new work. */
    struct {
        _Alignas(SL_CACHE_LINE) uint32_t work_epoch;
    };
    /* These members seldom change. The first two are atomic. */
    struct {
        _Alignas(SL_CACHE_LINE) uint32_t threads;
        uint32_t spare_processors; /* Helpers have this many processors, besides the caller's. */
        sl_worker_threads *own_threads;
        sightline_job_system host;
        sightline_profiler profiler; /* Its functions are NULL if the host has set none. */
    };
    sl_group_table groups;
    sl_task_queue tasks;
    sl_mutex lock;               /* The lock serves the two members below. */
    sl_condition progress;       /* Callers sleep on this condition. */
    sl_processor_set processors; /* The pool's threads are known to have these processors. */
    sl_memory memory;
};

static uint32_t count_of(uint32_t helper_counts, uint32_t state)
{
    return helper_counts / state % COUNT_LIMIT;
}

static void add_to_counts(sightline_pool *pool, int change)
{
    ck_pr_add_32(&pool->helper_counts, (uint32_t)change);
}

static bool is_oversubscribed(const sightline_pool *pool)
{
    return count_of(ck_pr_load_32(&pool->helper_counts), AWAKE) >
           ck_pr_load_32(&pool->spare_processors);
}

static void help_on_host_thread(void *argument);

/* This flag is set while this thread is inside the host's `submit`. */
static _Thread_local bool is_submitting;

static void submit_helper(sightline_pool *pool)
{
    ck_pr_inc_32(&pool->host_calls);
    is_submitting = true;
    pool->host.submit(pool->host.context, help_on_host_thread, pool);
    is_submitting = false;
}

/* Counts one more helper as awake and searching, unless `wanted` helpers are searching already or
 * no thread or processor is left for it. */
static bool try_reserve_helper(sightline_pool *pool, uint32_t wanted)
{
    uint32_t max_helpers = ck_pr_load_32(&pool->threads) - 1;
    uint32_t counts = ck_pr_load_32(&pool->helper_counts);
    do {
        uint32_t awake = count_of(counts, AWAKE);
        uint32_t searching = count_of(counts, SEARCHING);
        uint32_t backing_off = count_of(counts, BACKING_OFF);
        SL_ASSERT(searching <= awake);
        if (searching >= wanted || awake + backing_off >= max_helpers ||
            (awake >= ck_pr_load_32(&pool->spare_processors) && searching + backing_off > 0)) {
            return false;
        }
    } while (
        !ck_pr_cas_32_value(&pool->helper_counts, counts, counts + AWAKE + SEARCHING, &counts));
    return true;
}

/* Wakes helpers for the work that is waiting. It must be called after new work is offered, and
 * after a helper stops searching. */
static void wake_helpers(sightline_pool *pool)
{
    /* One side writes work and reads the helper counts, and the other writes the counts and reads
     * the work. With a full fence on both, at least one of them sees the other. */
    sl_fence_atomic_load();
    if (count_of(ck_pr_load_32(&pool->helper_counts), AWAKE) + 1 >= ck_pr_load_32(&pool->threads)) {
        return;
    }
    uint32_t wanted = sl_group_vacancies(&pool->groups) + sl_task_queue_length(&pool->tasks);
    for (uint32_t i = 0; i < WAKES_AT_ONCE && try_reserve_helper(pool, wanted); i++) {
        sl_fuzz_pause();
        if (pool->host.submit != NULL) {
            submit_helper(pool);
        } else {
            ck_pr_store_32(&pool->waker_processor, sl_current_processor());
            sl_worker_threads_wake(pool->own_threads);
        }
    }
}

/* Wakes the callers that are in sleep_until_progress. It must be called after every write that they
 * may be waiting for. */
static void wake_callers(sightline_pool *pool)
{
    /* This fence pairs with the one in sleep_until_progress, as described in wake_helpers. */
    ck_pr_fence_memory();
    if (ck_pr_load_32(&pool->sleeping_callers) != 0) {
        sl_mutex_lock(&pool->lock);
        sl_condition_wake_all(&pool->progress);
        sl_mutex_unlock(&pool->lock);
    }
}

static void announce_work(sightline_pool *pool)
{
    /* This fence pairs with load_work_epoch, so whoever sees the new epoch finds the work. */
    ck_pr_fence_release();
    ck_pr_inc_32(&pool->work_epoch);
    wake_helpers(pool);
    wake_callers(pool);
}

static uint32_t load_work_epoch(const sightline_pool *pool)
{
    uint32_t epoch = ck_pr_load_32(&pool->work_epoch);
    ck_pr_fence_acquire();
    return epoch;
}

/* Returns whether work was offered since `epoch`, or `*pending` is 0. `pending` may be NULL. */
static bool has_progress(const sightline_pool *pool, uint32_t epoch, const uint32_t *pending)
{
    return ck_pr_load_32(&pool->work_epoch) != epoch || (pending && ck_pr_load_32(pending) == 0);
}

/* Returns false if there was no progress by the deadline, or another thread needs the processor. */
static bool spin_until_progress(const sightline_pool *pool, uint32_t epoch, const uint32_t *pending,
                                uint64_t deadline)
{
    while (!SL_FUZZING_SCHEDULE && !is_oversubscribed(pool) && sl_now_ns() < deadline) {
        for (int i = 0; i < 32; i++) {
            if (has_progress(pool, epoch, pending)) {
                return true;
            }
            ck_pr_stall();
        }
    }
    return false;
}

static void sleep_until_progress(sightline_pool *pool, uint32_t epoch, const uint32_t *pending)
{
    sl_fuzz_pause();
    sl_mutex_lock(&pool->lock);
    ck_pr_inc_32(&pool->sleeping_callers);
    sl_fence_atomic_load(); /* This fence pairs with the one in wake_callers. */
    while (!has_progress(pool, epoch, pending)) {
        sl_condition_wait(&pool->progress, &pool->lock);
    }
    ck_pr_dec_32(&pool->sleeping_callers);
    sl_mutex_unlock(&pool->lock);
}

static void help_group(sightline_pool *pool, sl_job_group *group, uint32_t worker,
                       const uint32_t *while_set)
{
    /* A waiting caller, which passes `while_set`, must not run the jobs of an outermost group,
     * whose serial is 0. It never chooses such a group, but one may reuse the chosen entry of the
     * table just before the join. The caller then leaves without running a job. */
    if (while_set == NULL || ck_pr_load_64(&group->serial) != 0) {
        sl_float_env own_env = sl_float_env_swap(&group->float_env);
        sl_group_work(group, worker, while_set);
        sl_float_env_swap(&own_env);
    }
    if (sl_group_leave(group)) {
        wake_callers(pool);
    }
}

/* Waits until `*pending` is 0, and meanwhile helps the groups from `min_serial` on. The
 * caller may be waiting for one of those, whereas an earlier group may enclose its own. */
static void help_until_done(sightline_pool *pool, const uint32_t *pending, uint64_t min_serial)
{
    while (ck_pr_load_32(pending) != 0) {
        uint32_t epoch = load_work_epoch(pool);
        uint32_t worker = 0;
        sl_job_group *group = sl_group_join(&pool->groups, min_serial, &worker);
        if (group != NULL) {
            help_group(pool, group, worker, pending);
        } else if (!spin_until_progress(pool, epoch, pending, sl_now_ns() + SPIN_NS)) {
            sleep_until_progress(pool, epoch, pending);
        }
    }
}

/* Has a searching helper work on one group or task. Returns false if there was none. */
static bool help_once(sightline_pool *pool)
{
    uint32_t worker = 0;
    sl_job_group *group = sl_group_join(&pool->groups, 0, &worker);
    sl_task *task = group == NULL ? sl_task_queue_pop(&pool->tasks) : NULL;
    if (group == NULL && task == NULL) {
        return false;
    }
    add_to_counts(pool, -SEARCHING);
    wake_helpers(pool);
    if (group != NULL) {
        help_group(pool, group, worker, NULL);
    } else {
        sl_task_run(task);
        wake_callers(pool);
    }
    add_to_counts(pool, SEARCHING);
    return true;
}

/* Takes a searching helper out of the counts. Work may have been offered just before, by a caller
 * that counted on this helper, so another is woken if need be. */
static void stop_helping(sightline_pool *pool)
{
    sl_fuzz_pause();
    add_to_counts(pool, -AWAKE - SEARCHING);
    wake_helpers(pool);
}

/* Adds this thread's processors, and `other`, to those that the pool knows of. A quota limits time,
 * not how many threads run at once, so it does not count here. */
static void add_own_processors(sightline_pool *pool, uint32_t other)
{
    sl_mutex_lock(&pool->lock);
    sl_processor_set_add(&pool->processors, other);
    uint32_t count = sl_processor_set_add_affinity(&pool->processors);
    ck_pr_store_32(&pool->spare_processors,
                   SL_FUZZING_SCHEDULE ? SIGHTLINE_MAX_THREADS : count - 1);
    sl_mutex_unlock(&pool->lock);
}

/* A helper with no processor to run on first sleeps for a while, and nobody else is woken
 * meanwhile. Short loops thus run on as many threads as there are processors, while jobs that are
 * long or blocked are joined by one more thread after each backoff, until all take part. */
static void back_off_if_oversubscribed(sightline_pool *pool)
{
    if (!is_oversubscribed(pool)) {
        return;
    }
    /* The host may have moved this thread, or its waker, since the pool was made. */
    add_own_processors(pool, ck_pr_load_32(&pool->waker_processor));
    if (is_oversubscribed(pool)) {
        add_to_counts(pool, BACKING_OFF - AWAKE - SEARCHING);
        sl_sleep_ns(BACKOFF_NS);
        add_to_counts(pool, AWAKE + SEARCHING - BACKING_OFF);
    }
}

/* One of the pool's own threads runs this each time that it is woken. */
static void help_on_own_thread(void *argument)
{
    sightline_pool *pool = argument;
    back_off_if_oversubscribed(pool);
    uint64_t deadline = sl_now_ns() + SPIN_NS;
    for (;;) {
        uint32_t epoch = load_work_epoch(pool);
        if (help_once(pool)) {
            deadline = sl_now_ns() + SPIN_NS;
        } else if (!spin_until_progress(pool, epoch, NULL, deadline)) {
            break;
        }
    }
    stop_helping(pool);
}

/* The host's job system runs this. Its threads have other work, so the helper never spins. */
static void help_on_host_thread(void *argument)
{
    sightline_pool *pool = argument;
    if (is_submitting) {
        /* A call from inside `submit` brings no new thread, and helping would nest endlessly. */
        add_to_counts(pool, -AWAKE - SEARCHING);
    } else {
        while (help_once(pool)) {
        }
        stop_helping(pool);
    }
    /* The count changes under the lock, because the pool may be freed once it is seen at 0. */
    sl_mutex_lock(&pool->lock);
    if (ck_pr_dec_32_is_zero(&pool->host_calls)) {
        sl_condition_wake_all(&pool->progress);
    }
    sl_mutex_unlock(&pool->lock);
}

static void run_on_caller(uint32_t job_count, sl_group_function *run, void *context)
{
    uint32_t seed = (uint32_t)sl_fuzz_random();
    for (uint32_t i = 0; i < job_count; i++) {
        run(context, sl_fuzz_job_order(i, job_count, seed), 0);
    }
}

void sl_pool_run(sightline_pool *pool, uint32_t worker_count, uint32_t job_count,
                 sl_group_function *run, void *context, sl_wait_mode wait_mode)
{
    worker_count = sl_min_u32(sl_min_u32(worker_count, job_count), sightline_pool_threads(pool));
    sl_job_range ranges[SL_MAX_JOB_RANGES];
    sl_job_group *group = NULL;
    if (worker_count > 1) {
        group = sl_group_open(&pool->groups, ranges, worker_count, job_count, run, context,
                              wait_mode == SL_WAIT_OUTERMOST);
    }
    if (group == NULL) {
        run_on_caller(job_count, run, context);
        return;
    }
    announce_work(pool);
    sl_group_work(group, 0, NULL);
    help_until_done(pool, &group->helpers,
                    wait_mode == SL_WAIT_IDLE ? UINT64_MAX : ck_pr_load_64(&group->serial) + 1);
    sl_group_close(&pool->groups, group);
}

void sl_task_start(sightline_pool *pool, sl_task *task)
{
    task->float_env = sl_float_env_get();
    task->last_serial_before = ck_pr_load_64(&pool->groups.last_serial);
    sl_task_queue_push(&pool->tasks, task);
    announce_work(pool);
}

void sl_task_wait(sightline_pool *pool, sl_task *task)
{
    if (sl_task_queue_remove(&pool->tasks, task)) {
        sl_task_run(task);
    }
    help_until_done(pool, &task->unfinished, task->last_serial_before + 1);
    sl_task_acquire_results(task);
}

/* The new threads start before the old ones stop, so that a failure changes nothing. */
static sightline_status replace_threads(sightline_pool *pool, uint32_t threads)
{
    sl_worker_threads *started = NULL;
    if (threads > 1) {
        SL_TRY(sl_worker_threads_start(&pool->memory, threads - 1, help_on_own_thread, pool,
                                       &started));
    }
    sl_worker_threads_stop(&pool->memory, pool->own_threads);
    pool->own_threads = started;
    ck_pr_store_32(&pool->helper_counts, 0);
    pool->processors = (sl_processor_set){{0}};
    add_own_processors(pool, sl_current_processor());
    return SIGHTLINE_OK;
}

sightline_status sightline_pool_set_threads(sightline_pool *pool, uint32_t threads)
{
    SL_REQUIRE_POINTER(pool);
    SL_TRY(sl_check_limit("threads", threads, 0, SIGHTLINE_MAX_THREADS));
    threads = threads != 0 ? threads : sightline_default_threads();
    if (pool->host.submit == NULL && threads != sightline_pool_threads(pool)) {
        SL_TRY(replace_threads(pool, threads));
    }
    ck_pr_store_32(&pool->threads, threads);
    return SIGHTLINE_OK;
}

uint32_t sightline_pool_threads(const sightline_pool *pool)
{
    return pool != NULL ? ck_pr_load_32(&pool->threads) : 0;
}

sightline_status sightline_pool_set_profiler(sightline_pool *pool,
                                             const sightline_profiler *profiler)
{
    SL_REQUIRE_POINTER(pool);
    SL_REQUIRE(profiler == NULL || (profiler->begin != NULL && profiler->end != NULL),
               "a profiler needs both begin and end");
    pool->profiler = profiler != NULL ? *profiler : (sightline_profiler){0};
    return SIGHTLINE_OK;
}

const sightline_profiler *sl_pool_profiler(const sightline_pool *pool)
{
    return pool != NULL && pool->profiler.begin != NULL ? &pool->profiler : NULL;
}

sightline_status sightline_pool_create(const sightline_pool_options *options, sightline_pool **pool)
{
    SL_REQUIRE_POINTER(pool);
    *pool = NULL;
    SL_TRY(sl_options_check(options, sizeof *options, "pool"));
    sl_memory memory;
    SL_TRY(sl_memory_init(&memory, options->allocator, UINT64_MAX));
    sightline_pool *made = NULL;
    SL_TRY(sl_allocate(&memory, SL_MEMORY_FRAME, 1, sizeof *made, &made));
    made->memory = memory;
    made->host = options->job_system;
    /* A host's job system limits its own threads. replace_threads sets this for the pool's own. */
    made->spare_processors = SIGHTLINE_MAX_THREADS;
    sl_mutex_init(&made->lock);
    sl_condition_init(&made->progress);
    sl_task_queue_init(&made->tasks);

    sightline_status status = sightline_pool_set_threads(made, options->threads);
    if (status != SIGHTLINE_OK) {
        sightline_pool_destroy(made);
        return status;
    }
    *pool = made;
    return SIGHTLINE_OK;
}

void sightline_pool_destroy(sightline_pool *pool)
{
    if (pool == NULL) {
        return;
    }
    sl_worker_threads_stop(&pool->memory, pool->own_threads);
    sl_mutex_lock(&pool->lock);
    while (ck_pr_load_32(&pool->host_calls) != 0) {
        sl_condition_wait(&pool->progress, &pool->lock);
    }
    sl_mutex_unlock(&pool->lock);
    sl_condition_destroy(&pool->progress);
    sl_mutex_destroy(&pool->lock);
    sl_task_queue_destroy(&pool->tasks);
    sl_release(&pool->memory, pool);
}
