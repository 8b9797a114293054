#include <pthread.h>

#include "jobs/pool_helpers.h"
#include "jobs/schedule_fuzz.h"
#include "platform/clock.h"
#include "support/random.h"
#include "support/testing.h"

static void each_job_runs_once_at_any_worker_count(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    static const uint32_t threads[] = {1, 2, 7, 32};
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        sightline_pool *pool = create_pool(threads[i]);
        for (int trial = 0; trial < 300; trial++) {
            uint32_t workers = 1 + rng_below(&random, threads[i] + 2);
            assert_true(group_runs_correctly(pool, workers, rng_below(&random, 60)));
        }
        sightline_pool_destroy(pool);
    }
}

static void every_thread_can_take_part_even_beyond_the_processors(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(SIGHTLINE_MAX_THREADS);
    assert_true(all_run_at_once(pool, SIGHTLINE_MAX_THREADS));
    sightline_pool_destroy(pool);
}

/* The pauses straddle the moment at which a helper stops spinning and goes to sleep. */
static void no_wake_is_lost_while_helpers_fall_asleep(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    sightline_pool *pool = create_pool(2);
    for (int trial = 0; trial < 300; trial++) {
        for (uint64_t until = sl_now_ns() + rng_below(&random, 100000); sl_now_ns() < until;) {
        }
        assert_true(all_run_at_once(pool, 2));
    }
    sightline_pool_destroy(pool);
}

static void note_thread(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    ((pthread_t *)context)[worker] = pthread_self();
    sl_sleep_ns(100000);
}

static void the_caller_is_worker_zero(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(2);
    for (uint32_t workers = 1; workers <= 2; workers++) {
        pthread_t threads[2] = {pthread_self(), 0};
        sl_pool_run(pool, workers, 20, note_thread, threads, SL_WAIT_HELPING);
        assert_true(threads[0] == pthread_self());
        assert_true(workers == 1 ? threads[1] == 0 : threads[1] != pthread_self());
    }
    sightline_pool_destroy(pool);
}

typedef struct nesting {
    sightline_pool *pool;
    uint32_t depth, jobs;
    atomic_uint *correct_leaves;
} nesting;

static void run_nested_groups(void *context, uint32_t job, uint32_t worker)
{
    (void)job, (void)worker;
    nesting inner = *(const nesting *)context;
    if (inner.depth-- > 0) {
        sl_pool_run(inner.pool, 4, inner.jobs, run_nested_groups, &inner, SL_WAIT_HELPING);
    } else if (group_runs_correctly(inner.pool, 4, 9)) {
        increment(inner.correct_leaves);
    }
}

static void *caller_thread(void *context)
{
    run_nested_groups(context, 0, 0);
    return NULL;
}

static void many_callers_nest_groups_on_one_pool(void **state)
{
    (void)state;
    atomic_uint leaves = 0;
    nesting outer = {create_pool(4), 3, 5, &leaves};
    pthread_t callers[6];
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        assert_int_equal(pthread_create(&callers[i], NULL, caller_thread, &outer), 0);
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        pthread_join(callers[i], NULL);
    }
    assert_int_equal(leaves, COUNT_OF(callers) * 5 * 5 * 5);
    sightline_pool_destroy(outer.pool);
}

static void run_one_nested_group(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    nesting inner = *(const nesting *)context;
    if (job == 1) {
        increment(inner.correct_leaves);
    } else if (inner.depth-- > 0) {
        sl_pool_run(inner.pool, 2, 2, run_one_nested_group, &inner, SL_WAIT_HELPING);
    }
}

static void groups_beyond_the_table_run_on_their_caller(void **state)
{
    (void)state;
    atomic_uint leaves = 0;
    nesting outer = {create_pool(2), 2 * SL_MAX_JOB_GROUPS, 2, &leaves};
    run_one_nested_group(&outer, 0, 0);
    assert_int_equal(leaves, 2 * SL_MAX_JOB_GROUPS);
    assert_true(all_run_at_once(outer.pool, 2));
    sightline_pool_destroy(outer.pool);
}

typedef struct uneven_worlds {
    sightline_pool *pool;
    atomic_uint started;
    bool met;
} uneven_worlds;

static void one_large_world(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    uneven_worlds *worlds = context;
    increment(&worlds->started);
    if (wait_for(&worlds->started, 2) && worker == 1) {
        sl_sleep_ns(1000000);
        worlds->met = all_run_at_once(worlds->pool, 2);
    }
}

static void a_waiting_caller_helps_the_groups_inside_its_own(void **state)
{
    (void)state;
    uneven_worlds worlds = {.pool = create_pool(2)};
    sl_pool_run(worlds.pool, 2, 2, one_large_world, &worlds, SL_WAIT_OUTERMOST);
    assert_true(worlds.met);
    sightline_pool_destroy(worlds.pool);
}

typedef struct nested_offer {
    sightline_pool *pool;
    sl_wait_mode inner_mode;
    atomic_uint arrived, helped;
} nested_offer;

static void slow_job(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    sl_sleep_ns(1000000);
    if (worker != 0) {
        increment(&((nested_offer *)context)->helped);
    }
}

/* The helper opens a group that only the waiting caller could join. */
static void open_nested_group(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    nested_offer *self = context;
    increment(&self->arrived);
    if (wait_for(&self->arrived, 2) && worker != 0) {
        sl_pool_run(self->pool, 2, 30, slow_job, self, self->inner_mode);
    }
}

static void assert_no_help(sl_wait_mode outer_mode, sl_wait_mode inner_mode)
{
    nested_offer offer = {.pool = create_pool(2), .inner_mode = inner_mode};
    sl_pool_run(offer.pool, 2, 2, open_nested_group, &offer, outer_mode);
    assert_int_equal(offer.arrived, 2);
    assert_int_equal(offer.helped, 0);
    sightline_pool_destroy(offer.pool);
}

static void a_caller_that_waits_idle_helps_no_other_group(void **state)
{
    (void)state;
    assert_no_help(SL_WAIT_IDLE, SL_WAIT_HELPING);
}

static void a_waiting_caller_helps_no_outermost_group(void **state)
{
    (void)state;
    assert_no_help(SL_WAIT_HELPING, SL_WAIT_OUTERMOST);
}

static void note_order(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    uint32_t *in_order = context;
    *in_order += job == *in_order;
}

static void only_schedule_fuzzing_shuffles_jobs(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(1);
    bool shuffled = false;
    for (int trial = 0; trial < 10; trial++) {
        uint32_t in_order = 0;
        sl_pool_run(pool, 1, 100, note_order, &in_order, SL_WAIT_HELPING);
        shuffled = shuffled || in_order < 100;
    }
    assert_int_equal(shuffled, SL_FUZZING_SCHEDULE);
    sightline_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_job_runs_once_at_any_worker_count),
        cmocka_unit_test(every_thread_can_take_part_even_beyond_the_processors),
        cmocka_unit_test(no_wake_is_lost_while_helpers_fall_asleep),
        cmocka_unit_test(the_caller_is_worker_zero),
        cmocka_unit_test(many_callers_nest_groups_on_one_pool),
        cmocka_unit_test(groups_beyond_the_table_run_on_their_caller),
        cmocka_unit_test(a_waiting_caller_helps_the_groups_inside_its_own),
        cmocka_unit_test(only_schedule_fuzzing_shuffles_jobs),
        cmocka_unit_test(a_caller_that_waits_idle_helps_no_other_group),
        cmocka_unit_test(a_waiting_caller_helps_no_outermost_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
