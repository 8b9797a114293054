/* These tests put a pool on a host's job system, which runs a call at once, on a thread, or late.
 */
#include "jobs/pool_helpers.h"
#include "platform/clock.h"
#include "support/testing.h"

enum { MOST_TASKS = 4096 };

typedef struct host_task {
    void (*run)(void *argument);
    void *argument;
    pthread_t thread;
} host_task;

typedef struct host {
    atomic_uint submitted;
    host_task tasks[MOST_TASKS];
    atomic_uint late_runs;
} host;

static void submit_now(void *context, void (*task)(void *argument), void *argument)
{
    increment(&((host *)context)->submitted);
    task(argument);
}

static void submit_for_later(void *context, void (*task)(void *argument), void *argument)
{
    host *system = context;
    system->tasks[increment(&system->submitted)] = (host_task){.run = task, .argument = argument};
}

static void *run_task(void *argument)
{
    const host_task *task = argument;
    task->run(task->argument);
    return NULL;
}

static void submit_to_a_thread(void *context, void (*task)(void *argument), void *argument)
{
    host *system = context;
    host_task *slot = &system->tasks[increment(&system->submitted)];
    *slot = (host_task){.run = task, .argument = argument};
    pthread_create(&slot->thread, NULL, run_task, slot);
}

static sightline_pool *hosted_pool(sightline_job_system system, uint32_t threads)
{
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = threads;
    options.job_system = system;
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    return pool;
}

static void set_flag(void *context)
{
    *(bool *)context = true;
}

static void assert_groups_and_tasks_work(sightline_pool *pool)
{
    for (uint32_t count = 0; count < 30; count++) {
        bool ran = false;
        sl_task task = {.run = set_flag, .context = &ran};
        sl_task_start(pool, &task);
        assert_true(group_runs_correctly(pool, 4, count));
        sl_task_wait(pool, &task);
        assert_true(ran);
    }
}

static void the_host_may_run_a_task_inside_submit(void **state)
{
    (void)state;
    static host system;
    sightline_pool *pool = hosted_pool((sightline_job_system){submit_now, &system}, 4);
    assert_groups_and_tasks_work(pool);
    assert_true(system.submitted > 0);
    sightline_pool_destroy(pool);
}

static void the_hosts_threads_all_take_part(void **state)
{
    (void)state;
    static host system;
    sightline_pool *pool = hosted_pool((sightline_job_system){submit_to_a_thread, &system}, 4);
    assert_true(all_run_at_once(pool, 4));
    assert_groups_and_tasks_work(pool);
    assert_ok(sightline_pool_set_threads(pool, 12));
    assert_true(all_run_at_once(pool, 12));
    assert_ok(sightline_pool_set_threads(pool, 2));
    assert_groups_and_tasks_work(pool);
    sightline_pool_destroy(pool);
    for (uint32_t i = 0; i < system.submitted; i++) {
        pthread_join(system.tasks[i].thread, NULL);
    }
}

static void *run_all_late(void *context)
{
    host *system = context;
    for (uint32_t i = 0; i < system->submitted; i++) {
        sl_sleep_ns(5000000);
        increment(&system->late_runs);
        run_task(&system->tasks[i]);
    }
    return NULL;
}

static void only_destroying_waits_for_a_task_that_has_not_started(void **state)
{
    (void)state;
    static host system;
    sightline_pool *pool = hosted_pool((sightline_job_system){submit_for_later, &system}, 4);
    assert_groups_and_tasks_work(pool);
    assert_int_equal(system.submitted, 3);

    pthread_t late;
    assert_int_equal(pthread_create(&late, NULL, run_all_late, &system), 0);
    sightline_pool_destroy(pool);
    assert_int_equal(system.late_runs, 3);
    pthread_join(late, NULL);
}

static void a_group_of_one_worker_submits_nothing(void **state)
{
    (void)state;
    static host system;
    sightline_pool *pool = hosted_pool((sightline_job_system){submit_now, &system}, 8);
    assert_true(group_runs_correctly(pool, 1, 100));
    assert_true(group_runs_correctly(pool, 8, 1));
    assert_int_equal(system.submitted, 0);
    sightline_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_may_run_a_task_inside_submit),
        cmocka_unit_test(the_hosts_threads_all_take_part),
        cmocka_unit_test(only_destroying_waits_for_a_task_that_has_not_started),
        cmocka_unit_test(a_group_of_one_worker_submits_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
