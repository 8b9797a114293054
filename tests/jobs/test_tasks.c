#include <stdlib.h>

#include "jobs/pool_helpers.h"
#include "support/random.h"
#include "support/testing.h"

typedef struct test_task {
    sl_task task;
    sightline_pool *pool;
    atomic_uint started;
    uint32_t runs;
    bool correct;
    pthread_t thread;
} test_task;

static void run_a_group(void *context)
{
    test_task *work = context;
    increment(&work->started);
    work->runs++;
    work->thread = pthread_self();
    work->correct = group_runs_correctly(work->pool, 3, 10);
}

static void wait_for_the_caller(void *context)
{
    test_task *work = context;
    increment(&work->started);
    work->correct = all_run_at_once(work->pool, 2);
}

static test_task *start(sightline_pool *pool, void (*run)(void *context))
{
    test_task *work = zeroed(1, sizeof *work);
    work->task = (sl_task){.run = run, .context = work};
    work->pool = pool;
    sl_task_start(pool, &work->task);
    return work;
}

static void with_one_thread_a_task_runs_when_it_is_finished(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(1);
    test_task *work = start(pool, run_a_group);
    assert_int_equal(work->runs, 0);
    sl_task_wait(pool, &work->task);
    assert_int_equal(work->runs, 1);
    assert_true(work->thread == pthread_self());
    free(work);
    sightline_pool_destroy(pool);
}

static void a_task_runs_beside_its_caller(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(2);
    test_task *work = start(pool, run_a_group);
    assert_true(wait_for(&work->started, 1));
    sl_task_wait(pool, &work->task);
    assert_true(work->correct);
    assert_true(work->thread != pthread_self());
    free(work);
    sightline_pool_destroy(pool);
}

static void a_finishing_caller_helps_with_the_groups_of_its_task(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(2);
    test_task *work = start(pool, wait_for_the_caller);
    assert_true(wait_for(&work->started, 1));
    sl_task_wait(pool, &work->task);
    assert_true(work->correct);
    free(work);
    sightline_pool_destroy(pool);
}

static void tasks_finish_in_any_order_and_are_freed_at_once(void **state)
{
    (void)state;
    rng random = rng_for_test(3);
    sightline_pool *pool = create_pool(3);
    test_task *running[16] = {0};
    for (uint32_t turn = 0; turn < 1000 + COUNT_OF(running); turn++) {
        test_task **slot =
            &running[turn < 1000 ? rng_below(&random, COUNT_OF(running)) : turn - 1000];
        if (*slot != NULL) {
            sl_task_wait(pool, &(*slot)->task);
            assert_int_equal((*slot)->runs, 1);
            assert_true((*slot)->correct);
            free(*slot);
        }
        *slot = turn < 1000 ? start(pool, run_a_group) : NULL;
    }
    sightline_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_one_thread_a_task_runs_when_it_is_finished),
        cmocka_unit_test(a_task_runs_beside_its_caller),
        cmocka_unit_test(a_finishing_caller_helps_with_the_groups_of_its_task),
        cmocka_unit_test(tasks_finish_in_any_order_and_are_freed_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
