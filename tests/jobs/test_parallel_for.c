#include "jobs/parallel_for.h"
#include "jobs/pool_helpers.h"
#include "jobs/schedule_fuzz.h"
#include "support/random.h"
#include "support/testing.h"

static void little_work_gets_one_worker_and_one_job(void **state)
{
    (void)state;
    if (SL_FUZZING_SCHEDULE) {
        skip();
    }
    sl_dispatcher dispatcher = {.threads = 8};
    assert_int_equal(sl_workers_for(&dispatcher, 0, 100), 1);
    assert_int_equal(sl_workers_for(&dispatcher, 199, 100), 1);
    assert_int_equal(sl_workers_for(&dispatcher, 200, 100), 2);
    assert_int_equal(sl_grain_for(&dispatcher, 50, 199, 100), 50);
    assert_int_equal(sl_grain_for(&dispatcher, 50, 200, 100), 25);
}

static void much_work_is_split_only_as_far_as_the_threads_can_use(void **state)
{
    (void)state;
    sl_dispatcher dispatcher = {.threads = 8};
    assert_int_equal(sl_workers_for(&dispatcher, UINT64_MAX, 100), 8);
    assert_int_equal(sl_grain_for(&dispatcher, 1280, UINT64_MAX, 100), 10);
    assert_int_equal(sl_grain_for(&dispatcher, 3, UINT64_MAX, 100), 1);
    assert_int_equal(sl_grain_for(&dispatcher, 0, UINT64_MAX, 100), 1);
    dispatcher.threads = 1;
    assert_int_equal(sl_grain_for(&dispatcher, 1280, UINT64_MAX, 100), 1280);
}

static sightline_status add_job_number(void *context, sl_job job)
{
    uint32_t *values = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        values[i] += job.index + 1;
    }
    return SIGHTLINE_OK;
}

static void each_index_is_in_exactly_the_job_that_the_grain_gives(void **state)
{
    (void)state;
    rng random = rng_for_test(4);
    sl_dispatcher dispatcher = sl_dispatcher_for(create_pool(4));
    for (int trial = 0; trial < 200; trial++) {
        uint32_t values[100] = {0};
        uint32_t count = rng_below(&random, COUNT_OF(values));
        uint32_t grain = trial == 0 ? UINT32_MAX : 1 + rng_below(&random, 120);
        assert_ok(sl_parallel_for(&dispatcher, "test", count, grain, add_job_number, values));
        for (uint32_t i = 0; i < COUNT_OF(values); i++) {
            assert_int_equal(values[i], i < count ? i / grain + 1 : 0);
        }
    }
    sightline_pool_destroy(dispatcher.pool);
}

static sightline_status fail_job_seven(void *context, sl_job job)
{
    increment(context);
    return job.index == 7 ? SIGHTLINE_ERROR_BUDGET : SIGHTLINE_OK;
}

static void a_failed_job_fails_its_loop_and_not_the_next(void **state)
{
    (void)state;
    sl_dispatcher dispatcher = sl_dispatcher_for(create_pool(4));
    for (dispatcher.threads = 1; dispatcher.threads <= 4; dispatcher.threads++) {
        atomic_uint runs = 0;
        assert_status(sl_parallel_for(&dispatcher, "test", 50, 1, fail_job_seven, &runs),
                      SIGHTLINE_ERROR_BUDGET);
        runs = 0;
        assert_ok(sl_parallel_for(&dispatcher, "test", 7, 1, fail_job_seven, &runs));
        assert_int_equal(runs, 7);
    }
    sightline_pool_destroy(dispatcher.pool);
}

static sightline_status sleep_by_index(void *context, sl_job job)
{
    (void)context;
    sl_sleep_ns(job.index * 1000000);
    return SIGHTLINE_OK;
}

static void a_dispatcher_sums_the_statistics_of_its_loops(void **state)
{
    (void)state;
    sl_dispatcher dispatcher = sl_dispatcher_for(create_pool(4));
    assert_ok(sl_parallel_for(&dispatcher, "test", 0, 1, sleep_by_index, NULL));
    assert_ok(sl_parallel_for(&dispatcher, "test", 2, 1, sleep_by_index, NULL));
    assert_int_equal(dispatcher.threads_used, 2);
    assert_int_equal(dispatcher.longest_jobs_ns, 0);

    dispatcher.threads = 2;
    dispatcher.time_jobs = true;
    dispatcher.loops_ns = 0;
    assert_ok(sl_parallel_for(&dispatcher, "test", 3, 1, sleep_by_index, NULL));
    assert_ok(sl_parallel_for(&dispatcher, "test", 3, 1, sleep_by_index, NULL));
    assert_in_range(dispatcher.longest_jobs_ns, 4000000, dispatcher.loops_ns);
    assert_int_equal(dispatcher.threads_used, 2);
    sightline_pool_destroy(dispatcher.pool);
}

static void a_loop_of_one_job_or_on_one_thread_is_serial(void **state)
{
    (void)state;
    sl_dispatcher dispatcher = sl_dispatcher_for(create_pool(4));
    dispatcher.time_jobs = true;
    assert_ok(sl_parallel_for(&dispatcher, "test", 5, 5, sleep_by_index, NULL));
    dispatcher.threads = 1;
    assert_ok(sl_parallel_for(&dispatcher, "test", 2, 1, sleep_by_index, NULL));
    assert_int_equal(dispatcher.loops_ns, 0);
    assert_int_equal(dispatcher.longest_jobs_ns, 0);
    sightline_pool_destroy(dispatcher.pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(little_work_gets_one_worker_and_one_job),
        cmocka_unit_test(much_work_is_split_only_as_far_as_the_threads_can_use),
        cmocka_unit_test(each_index_is_in_exactly_the_job_that_the_grain_gives),
        cmocka_unit_test(a_failed_job_fails_its_loop_and_not_the_next),
        cmocka_unit_test(a_dispatcher_sums_the_statistics_of_its_loops),
        cmocka_unit_test(a_loop_of_one_job_or_on_one_thread_is_serial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
