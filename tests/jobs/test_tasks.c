#include <stdlib.h>

#include "jobs/meeting.h"
#include "support/random.h"
#include "support/testing.h"

typedef struct errand {
    sl_task task;
    sightline_pool *pool;
    atomic_uint started;
    uint32_t runs;
    bool sound;
    pthread_t thread;
} errand;

static void run_a_round(void *context)
{
    errand *work = context;
    count_up(&work->started);
    work->runs++;
    work->thread = pthread_self();
    work->sound = round_is_sound(work->pool, 3, 10);
}

static void meet_the_caller(void *context)
{
    errand *work = context;
    count_up(&work->started);
    work->sound = all_meet(work->pool, 2);
}

static errand *start(sightline_pool *pool, void (*run)(void *context))
{
    errand *work = zeroed(1, sizeof *work);
    work->task = (sl_task){.run = run, .context = work};
    work->pool = pool;
    sl_pool_start(pool, &work->task);
    return work;
}

static void with_one_thread_a_task_runs_when_it_is_finished(void **state)
{
    (void)state;
    sightline_pool *pool = pool_of(1);
    errand *work = start(pool, run_a_round);
    assert_int_equal(work->runs, 0);
    sl_pool_finish(pool, &work->task);
    assert_int_equal(work->runs, 1);
    assert_true(work->thread == pthread_self());
    free(work);
    sightline_pool_destroy(pool);
}

static void a_task_runs_beside_its_caller(void **state)
{
    (void)state;
    sightline_pool *pool = pool_of(2);
    errand *work = start(pool, run_a_round);
    assert_true(wait_for(&work->started, 1));
    sl_pool_finish(pool, &work->task);
    assert_true(work->sound);
    assert_true(work->thread != pthread_self());
    free(work);
    sightline_pool_destroy(pool);
}

static void a_finishing_caller_helps_with_the_rounds_of_its_task(void **state)
{
    (void)state;
    sightline_pool *pool = pool_of(2);
    errand *work = start(pool, meet_the_caller);
    assert_true(wait_for(&work->started, 1));
    sl_pool_finish(pool, &work->task);
    assert_true(work->sound);
    free(work);
    sightline_pool_destroy(pool);
}

static void tasks_finish_in_any_order_and_are_freed_at_once(void **state)
{
    (void)state;
    rng random = rng_for_test(3);
    sightline_pool *pool = pool_of(3);
    errand *running[16] = {0};
    for (uint32_t turn = 0; turn < 1000 + COUNT_OF(running); turn++) {
        errand **slot = &running[turn < 1000 ? rng_below(&random, COUNT_OF(running)) : turn - 1000];
        if (*slot != NULL) {
            sl_pool_finish(pool, &(*slot)->task);
            assert_int_equal((*slot)->runs, 1);
            assert_true((*slot)->sound);
            free(*slot);
        }
        *slot = turn < 1000 ? start(pool, run_a_round) : NULL;
    }
    sightline_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_one_thread_a_task_runs_when_it_is_finished),
        cmocka_unit_test(a_task_runs_beside_its_caller),
        cmocka_unit_test(a_finishing_caller_helps_with_the_rounds_of_its_task),
        cmocka_unit_test(tasks_finish_in_any_order_and_are_freed_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
