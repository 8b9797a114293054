/* Who is woken, who spins and who sleeps.
 *
 * A helper is one of the pool's threads while it is awake, or one task given to the host's job
 * system. No result depends on a helper turning up: a round's owner claims whatever is left, and
 * a task's owner takes it back. The atomics in this file pass no data; rounds.c and tasks.c do. */
#include "jobs/pool.h"

#include "base/options.h"
#include "jobs/handover.h"
#include "jobs/processors.h"
#include "jobs/threads.h"

enum {
    SPIN_NS = 50000, /* about what it costs to sleep and be woken */
    NAP_NS = 2000000,
    WAKES_AT_ONCE = 4 /* each of those wakes more, so that no thread pays for them all */
};

/* The census counts helpers, in one word so that one exchange decides on a wake. */
enum {
    FIELD = 1 << 10,
    AWAKE = 1,
    SEARCHING = FIELD,      /* awake, and without work */
    NAPPING = FIELD * FIELD /* not counted as awake; see give_way */
};

struct sightline_pool {
    struct {
        _Alignas(SL_CACHE_LINE) uint32_t census; /* ck_pr */
        uint32_t sleeping_callers;               /* ck_pr */
        uint32_t host_tasks;                     /* ck_pr; submitted, and not yet ended */
        uint32_t waker_processor; /* ck_pr; of whoever last woke a thread. Only a hint */
    };
    struct {
        _Alignas(SL_CACHE_LINE) uint32_t offers; /* ck_pr; changes when there is new work */
    };
    struct {
        _Alignas(SL_CACHE_LINE) uint32_t threads; /* ck_pr */
        uint32_t spare_processors;                /* beside the caller's */
        sl_threads *own_threads;
        sightline_job_system host;
    };
    sl_rounds rounds;
    sl_tasks tasks;
    pthread_mutex_t lock; /* for `progress` alone */
    pthread_cond_t progress;
    sl_memory memory;
};

static uint32_t counted(uint32_t census, uint32_t field)
{
    return census / field % FIELD;
}

static void recount(sightline_pool *pool, int change)
{
    ck_pr_add_32(&pool->census, (uint32_t)change);
}

static bool crowded(const sightline_pool *pool)
{
    return counted(ck_pr_load_32(&pool->census), AWAKE) > pool->spare_processors;
}

static void serve_host(void *argument);

/* Counts in one more helper, if `wanted` of them are not searching already. */
static bool enlist(sightline_pool *pool, uint32_t wanted)
{
    uint32_t helpers = ck_pr_load_32(&pool->threads) - 1;
    uint32_t census = ck_pr_load_32(&pool->census);
    do {
        uint32_t awake = counted(census, AWAKE);
        uint32_t searching = counted(census, SEARCHING);
        uint32_t napping = counted(census, NAPPING);
        if (searching >= wanted || awake + napping >= helpers ||
            (awake >= pool->spare_processors && searching + napping > 0)) {
            return false;
        }
    } while (!ck_pr_cas_32_value(&pool->census, census, census + AWAKE + SEARCHING, &census));
    return true;
}

/* Follows every offer, and every helper that stops searching. */
static void recruit(sightline_pool *pool)
{
    /* One side writes work and reads the census, and the other writes the census and reads the
     * work. With a full fence on both, at least one of them sees the other. */
    ck_pr_fence_atomic_load();
    if (counted(ck_pr_load_32(&pool->census), AWAKE) + 1 >= ck_pr_load_32(&pool->threads)) {
        return;
    }
    uint32_t wanted = sl_rounds_seats(&pool->rounds) + sl_tasks_queued(&pool->tasks);
    for (uint32_t i = 0; i < WAKES_AT_ONCE && enlist(pool, wanted); i++) {
        sl_shake();
        if (pool->host.submit != NULL) {
            ck_pr_inc_32(&pool->host_tasks);
            pool->host.submit(pool->host.context, serve_host, pool);
        } else {
            ck_pr_store_32(&pool->waker_processor, sl_current_processor());
            sl_threads_wake(pool->own_threads);
        }
    }
}

/* Follows every write that sleep_until may be waiting for. */
static void wake_callers(sightline_pool *pool)
{
    /* Pairs with the fence in sleep_until, in the same way as the one in recruit. */
    ck_pr_fence_memory();
    if (ck_pr_load_32(&pool->sleeping_callers) != 0) {
        pthread_mutex_lock(&pool->lock);
        pthread_cond_broadcast(&pool->progress);
        pthread_mutex_unlock(&pool->lock);
    }
}

static void announce(sightline_pool *pool)
{
    /* Pairs with offers_so_far: whoever sees the new number finds the work. */
    ck_pr_fence_release();
    ck_pr_inc_32(&pool->offers);
    recruit(pool);
    wake_callers(pool);
}

static uint32_t offers_so_far(const sightline_pool *pool)
{
    uint32_t offers = ck_pr_load_32(&pool->offers);
    ck_pr_fence_acquire();
    return offers;
}

/* Whether there is an offer after `seen`, or `*pending` is 0. `pending` may be NULL. */
static bool has_news(const sightline_pool *pool, uint32_t seen, const uint32_t *pending)
{
    return ck_pr_load_32(&pool->offers) != seen || (pending && ck_pr_load_32(pending) == 0);
}

/* False if there was no news by the deadline, or another thread needs the processor. */
static bool spin_until(const sightline_pool *pool, uint32_t seen, const uint32_t *pending,
                       uint64_t deadline)
{
    while (!SL_SHAKEN && !crowded(pool) && sl_now_ns() < deadline) {
        for (int i = 0; i < 32; i++) {
            if (has_news(pool, seen, pending)) {
                return true;
            }
            ck_pr_stall();
        }
    }
    return false;
}

static void sleep_until(sightline_pool *pool, uint32_t seen, const uint32_t *pending)
{
    sl_shake();
    pthread_mutex_lock(&pool->lock);
    ck_pr_inc_32(&pool->sleeping_callers);
    ck_pr_fence_atomic_load(); /* see wake_callers */
    while (!has_news(pool, seen, pending)) {
        pthread_cond_wait(&pool->progress, &pool->lock);
    }
    ck_pr_dec_32(&pool->sleeping_callers);
    pthread_mutex_unlock(&pool->lock);
}

static void help_round(sightline_pool *pool, sl_round *round, uint32_t worker,
                       const uint32_t *while_set)
{
    sl_round_work(round, worker, while_set);
    if (sl_round_leave(round)) {
        wake_callers(pool);
    }
}

/* A caller waits until `*pending` is 0, and meanwhile helps the rounds that opened `after` a
 * serial: those may be what it is waiting for, while an earlier one may enclose its own. */
static void help_until(sightline_pool *pool, const uint32_t *pending, uint64_t after)
{
    while (ck_pr_load_32(pending) != 0) {
        uint32_t seen = offers_so_far(pool);
        uint32_t worker = 0;
        sl_round *round = sl_rounds_join(&pool->rounds, after, &worker);
        if (round != NULL) {
            help_round(pool, round, worker, pending);
        } else if (!spin_until(pool, seen, pending, sl_now_ns() + SPIN_NS)) {
            sleep_until(pool, seen, pending);
        }
    }
}

/* A searching helper works on one round or task. False if there was none. */
static bool help_once(sightline_pool *pool)
{
    uint32_t worker = 0;
    sl_round *round = sl_rounds_join(&pool->rounds, 0, &worker);
    sl_task *task = round == NULL ? sl_tasks_take(&pool->tasks) : NULL;
    if (round == NULL && task == NULL) {
        return false;
    }
    recount(pool, -SEARCHING);
    recruit(pool);
    if (round != NULL) {
        help_round(pool, round, worker, NULL);
    } else {
        sl_task_run(task);
        wake_callers(pool);
    }
    recount(pool, SEARCHING);
    return true;
}

static void stand_down(sightline_pool *pool)
{
    sl_shake();
    recount(pool, -AWAKE - SEARCHING);
    recruit(pool);
}

/* A helper with no processor to run on naps first, and nobody else is woken meanwhile. Short rounds
 * thus run on as many threads as there are processors, while jobs that are long or blocked are
 * joined by one more thread after each nap, until all take part. */
static void give_way(sightline_pool *pool)
{
    if (crowded(pool)) {
        recount(pool, NAPPING - AWAKE - SEARCHING);
        sl_sleep_ns(NAP_NS);
        recount(pool, AWAKE + SEARCHING - NAPPING);
    }
}

static void serve_thread(void *argument)
{
    sightline_pool *pool = argument;
    give_way(pool);
    /* A scheduler may put a thread that mostly sleeps beside its waker, and leave it there for
     * longer than a frame lasts, while another processor idles. */
    if (!crowded(pool)) {
        sl_leave_processor(ck_pr_load_32(&pool->waker_processor));
    }
    uint64_t deadline = sl_now_ns() + SPIN_NS;
    for (;;) {
        uint32_t seen = offers_so_far(pool);
        if (help_once(pool)) {
            deadline = sl_now_ns() + SPIN_NS;
        } else if (!spin_until(pool, seen, NULL, deadline)) {
            break;
        }
    }
    stand_down(pool);
}

/* The host's threads have other work, so this never waits. */
static void serve_host(void *argument)
{
    sightline_pool *pool = argument;
    while (help_once(pool)) {
    }
    stand_down(pool);
    /* Under the lock, because the pool may be freed as soon as the count is seen at 0. */
    pthread_mutex_lock(&pool->lock);
    if (ck_pr_dec_32_is_zero(&pool->host_tasks)) {
        pthread_cond_broadcast(&pool->progress);
    }
    pthread_mutex_unlock(&pool->lock);
}

static void run_alone(uint32_t count, sl_job *job, void *context)
{
    uint32_t salt = SL_SHAKEN ? (uint32_t)sl_shake_random() : 0;
    for (uint32_t i = 0; i < count; i++) {
        job(context, sl_shake_order(i, count, salt), 0);
    }
}

static void run(sightline_pool *pool, uint32_t width, uint32_t count, sl_job *job, void *context,
                bool aloof)
{
    width = sl_min_u32(sl_min_u32(width, count), sightline_pool_threads(pool));
    sl_job_share shares[SL_MAX_SHARES];
    sl_round *round =
        width > 1 ? sl_rounds_open(&pool->rounds, shares, width, count, job, context) : NULL;
    if (round == NULL) {
        run_alone(count, job, context);
        return;
    }
    announce(pool);
    sl_round_work(round, 0, NULL);
    help_until(pool, &round->gate, aloof ? UINT64_MAX : ck_pr_load_64(&round->serial));
    sl_rounds_close(&pool->rounds, round);
}

void sl_pool_run(sightline_pool *pool, uint32_t width, uint32_t count, sl_job *job, void *context)
{
    run(pool, width, count, job, context, false);
}

void sl_pool_run_aloof(sightline_pool *pool, uint32_t width, uint32_t count, sl_job *job,
                       void *context)
{
    run(pool, width, count, job, context, true);
}

void sl_pool_start(sightline_pool *pool, sl_task *task)
{
    task->rounds_before = ck_pr_load_64(&pool->rounds.serials);
    sl_tasks_add(&pool->tasks, task);
    announce(pool);
}

void sl_pool_finish(sightline_pool *pool, sl_task *task)
{
    if (sl_tasks_take_back(&pool->tasks, task)) {
        sl_task_run(task);
    }
    help_until(pool, &task->unfinished, task->rounds_before);
    sl_task_collect(task);
}

/* The new threads start before the old ones stop, so that a failure changes nothing. */
static sightline_status replace_threads(sightline_pool *pool, uint32_t threads)
{
    sl_threads *started = NULL;
    if (threads > 1) {
        SL_TRY(sl_threads_start(&pool->memory, threads - 1, serve_thread, pool, &started));
    }
    sl_threads_stop(&pool->memory, pool->own_threads);
    pool->own_threads = started;
    ck_pr_store_32(&pool->census, 0);
    /* A quota limits time, not how many threads run at once, so it does not count here. */
    pool->spare_processors = SL_SHAKEN ? SIGHTLINE_MAX_THREADS : sl_affinity_processors() - 1;
    return SIGHTLINE_OK;
}

sightline_status sightline_pool_set_threads(sightline_pool *pool, uint32_t threads)
{
    if (pool == NULL) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    if (threads > SIGHTLINE_MAX_THREADS) {
        return SIGHTLINE_ERROR_LIMIT;
    }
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

sightline_status sightline_pool_create(const sightline_pool_options *options, sightline_pool **pool)
{
    if (pool == NULL) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    *pool = NULL;
    SL_TRY(sl_options_check(options, sizeof *options));
    sl_memory memory;
    SL_TRY(sl_memory_init(&memory, options->allocator, UINT64_MAX));
    sightline_pool *made = NULL;
    SL_TRY(sl_allocate(&memory, SL_ACCOUNT_FRAME, 1, sizeof *made, &made));
    made->memory = memory;
    made->host = options->job_system;
    made->spare_processors = SIGHTLINE_MAX_THREADS; /* the host's job system knows its own */
    made->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made->progress = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    sl_tasks_init(&made->tasks);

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
    sl_threads_stop(&pool->memory, pool->own_threads);
    pthread_mutex_lock(&pool->lock);
    while (ck_pr_load_32(&pool->host_tasks) != 0) {
        pthread_cond_wait(&pool->progress, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_destroy(&pool->progress);
    pthread_mutex_destroy(&pool->lock);
    sl_tasks_destroy(&pool->tasks);
    sl_release(&pool->memory, pool);
}
