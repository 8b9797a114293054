#include <pthread.h>

#include "jobs/clock.h"
#include "jobs/meeting.h"
#include "jobs/shake.h"
#include "support/random.h"
#include "support/testing.h"

static void each_job_runs_once_at_any_width(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    static const uint32_t threads[] = {1, 2, 7, 32};
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        sightline_pool *pool = pool_of(threads[i]);
        for (int round = 0; round < 300; round++) {
            uint32_t width = 1 + rng_below(&random, threads[i] + 2);
            assert_true(round_is_sound(pool, width, rng_below(&random, 60)));
        }
        sightline_pool_destroy(pool);
    }
}

static void every_thread_can_take_part_even_beyond_the_processors(void **state)
{
    (void)state;
    sightline_pool *pool = pool_of(SIGHTLINE_MAX_THREADS);
    assert_true(all_meet(pool, SIGHTLINE_MAX_THREADS));
    sightline_pool_destroy(pool);
}

/* The pauses straddle the moment at which a helper stops spinning and goes to sleep. */
static void no_wake_is_lost_while_helpers_fall_asleep(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    sightline_pool *pool = pool_of(2);
    for (int round = 0; round < 300; round++) {
        for (uint64_t until = sl_now_ns() + rng_below(&random, 100000); sl_now_ns() < until;) {
        }
        assert_true(all_meet(pool, 2));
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
    sightline_pool *pool = pool_of(2);
    for (uint32_t width = 1; width <= 2; width++) {
        pthread_t threads[2] = {pthread_self(), 0};
        sl_pool_run(pool, width, 20, note_thread, threads);
        assert_true(threads[0] == pthread_self());
        assert_true(width == 1 ? threads[1] == 0 : threads[1] != pthread_self());
    }
    sightline_pool_destroy(pool);
}

typedef struct nest {
    sightline_pool *pool;
    uint32_t depth, jobs;
    atomic_uint *sound_leaves;
} nest;

static void descend(void *context, uint32_t job, uint32_t worker)
{
    (void)job, (void)worker;
    nest inner = *(const nest *)context;
    if (inner.depth-- > 0) {
        sl_pool_run(inner.pool, 4, inner.jobs, descend, &inner);
    } else if (round_is_sound(inner.pool, 4, 9)) {
        count_up(inner.sound_leaves);
    }
}

static void *step_a_world(void *context)
{
    descend(context, 0, 0);
    return NULL;
}

static void many_callers_nest_rounds_on_one_pool(void **state)
{
    (void)state;
    atomic_uint leaves = 0;
    nest outer = {pool_of(4), 3, 5, &leaves};
    pthread_t callers[6];
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        assert_int_equal(pthread_create(&callers[i], NULL, step_a_world, &outer), 0);
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        pthread_join(callers[i], NULL);
    }
    assert_int_equal(leaves, COUNT_OF(callers) * 5 * 5 * 5);
    sightline_pool_destroy(outer.pool);
}

static void descend_once(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    nest inner = *(const nest *)context;
    if (job == 1) {
        count_up(inner.sound_leaves);
    } else if (inner.depth-- > 0) {
        sl_pool_run(inner.pool, 2, 2, descend_once, &inner);
    }
}

static void rounds_beyond_the_slots_run_on_their_caller(void **state)
{
    (void)state;
    atomic_uint leaves = 0;
    nest outer = {pool_of(2), 2 * SL_MAX_ROUNDS, 2, &leaves};
    descend_once(&outer, 0, 0);
    assert_int_equal(leaves, 2 * SL_MAX_ROUNDS);
    assert_true(all_meet(outer.pool, 2));
    sightline_pool_destroy(outer.pool);
}

typedef struct uneven {
    sightline_pool *pool;
    atomic_uint started;
    bool met;
} uneven;

static void one_large_world(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    uneven *worlds = context;
    count_up(&worlds->started);
    if (wait_for(&worlds->started, 2) && worker == 1) {
        sl_sleep_ns(1000000);
        worlds->met = all_meet(worlds->pool, 2);
    }
}

static void a_waiting_caller_helps_the_rounds_inside_its_own(void **state)
{
    (void)state;
    uneven worlds = {.pool = pool_of(2)};
    sl_pool_run(worlds.pool, 2, 2, one_large_world, &worlds);
    assert_true(worlds.met);
    sightline_pool_destroy(worlds.pool);
}

typedef struct lure {
    sightline_pool *pool;
    atomic_uint arrived, helped;
} lure;

static void dawdle(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    sl_sleep_ns(1000000);
    if (worker != 0) {
        count_up(&((lure *)context)->helped);
    }
}

/* The helper opens a round that only the waiting caller could join. */
static void lure_the_caller(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    lure *self = context;
    count_up(&self->arrived);
    if (wait_for(&self->arrived, 2) && worker != 0) {
        sl_pool_run(self->pool, 2, 30, dawdle, self);
    }
}

static void an_aloof_caller_helps_no_other_round(void **state)
{
    (void)state;
    lure bait = {.pool = pool_of(2)};
    sl_pool_run_aloof(bait.pool, 2, 2, lure_the_caller, &bait);
    assert_int_equal(bait.arrived, 2);
    assert_int_equal(bait.helped, 0);
    sightline_pool_destroy(bait.pool);
}

static void note_order(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    uint32_t *in_order = context;
    *in_order += job == *in_order;
}

static void only_a_shaken_build_shuffles_jobs(void **state)
{
    (void)state;
    sightline_pool *pool = pool_of(1);
    bool shuffled = false;
    for (int round = 0; round < 10; round++) {
        uint32_t in_order = 0;
        sl_pool_run(pool, 1, 100, note_order, &in_order);
        shuffled = shuffled || in_order < 100;
    }
    assert_int_equal(shuffled, SL_SHAKEN);
    sightline_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_job_runs_once_at_any_width),
        cmocka_unit_test(every_thread_can_take_part_even_beyond_the_processors),
        cmocka_unit_test(no_wake_is_lost_while_helpers_fall_asleep),
        cmocka_unit_test(the_caller_is_worker_zero),
        cmocka_unit_test(many_callers_nest_rounds_on_one_pool),
        cmocka_unit_test(rounds_beyond_the_slots_run_on_their_caller),
        cmocka_unit_test(a_waiting_caller_helps_the_rounds_inside_its_own),
        cmocka_unit_test(only_a_shaken_build_shuffles_jobs),
        cmocka_unit_test(an_aloof_caller_helps_no_other_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
