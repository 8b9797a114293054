#include "jobs/crew.h"
#include "jobs/meeting.h"
#include "jobs/shake.h"
#include "support/testing.h"

static void small_rounds_get_one_thread_unless_the_build_is_shaken(void **state)
{
    (void)state;
    sl_crew crew = {.threads = 8};
    assert_int_equal(sl_crew_width(&crew, 0), SL_SHAKEN ? 8 : 1);
    assert_int_equal(sl_crew_width(&crew, 39000), SL_SHAKEN ? 8 : 1);
    assert_int_equal(sl_crew_width(&crew, 40000), SL_SHAKEN ? 8 : 2);
    assert_int_equal(sl_crew_width(&crew, UINT64_MAX), 8);
}

static sightline_status fail_job_seven(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    count_up(context);
    return job == 7 ? SIGHTLINE_ERROR_BUDGET : SIGHTLINE_OK;
}

static void a_failed_job_fails_its_round_and_not_the_next(void **state)
{
    (void)state;
    sl_crew crew = {.pool = pool_of(4), .threads = 4};
    for (uint32_t width = 1; width <= 4; width++) {
        atomic_uint runs = 0;
        assert_status(sl_crew_run(&crew, width, 50, fail_job_seven, &runs), SIGHTLINE_ERROR_BUDGET);
        runs = 0;
        assert_ok(sl_crew_run(&crew, width, 7, fail_job_seven, &runs));
        assert_int_equal(runs, 7);
    }
    sightline_pool_destroy(crew.pool);
}

static sightline_status sleep_by_index(void *context, uint32_t job, uint32_t worker)
{
    (void)context, (void)worker;
    sl_sleep_ns(job * 1000000);
    return SIGHTLINE_OK;
}

static void a_crew_accounts_for_its_rounds(void **state)
{
    (void)state;
    sl_crew crew = {.pool = pool_of(4), .threads = 4};
    assert_ok(sl_crew_run(&crew, 4, 0, sleep_by_index, NULL));
    assert_ok(sl_crew_run(&crew, 4, 2, sleep_by_index, NULL));
    assert_int_equal(crew.threads_used, 2);
    assert_int_equal(crew.longest_jobs_ns, 0);

    crew.time_jobs = true;
    crew.jobs_ns = 0;
    assert_ok(sl_crew_run(&crew, 1, 3, sleep_by_index, NULL));
    assert_ok(sl_crew_run(&crew, 1, 3, sleep_by_index, NULL));
    assert_in_range(crew.longest_jobs_ns, 4000000, crew.jobs_ns - 2000000);
    assert_int_equal(crew.threads_used, 2);
    sightline_pool_destroy(crew.pool);
}

typedef struct courier {
    atomic_uint started, released;
    bool delivered;
} courier;

static void deliver_when_released(void *context)
{
    courier *self = context;
    count_up(&self->started);
    self->delivered = wait_for(&self->released, 1);
}

static void a_long_errand_runs_beside_its_crew(void **state)
{
    (void)state;
    sl_crew crew = {.pool = pool_of(2), .threads = 2};
    sl_errand errand;
    courier parcel = {0};
    sl_crew_send(&crew, &errand, UINT64_MAX, deliver_when_released, &parcel);
    assert_true(wait_for(&parcel.started, 1));
    count_up(&parcel.released);
    sl_crew_await(&crew, &errand);
    assert_true(parcel.delivered);
    assert_int_equal(crew.threads_used, 2);
    sightline_pool_destroy(crew.pool);
}

static void a_crew_of_one_runs_its_errand_at_once(void **state)
{
    (void)state;
    sl_crew crew = {.pool = pool_of(2), .threads = 1};
    sl_errand errand;
    courier parcel = {.released = 1};
    sl_crew_send(&crew, &errand, UINT64_MAX, deliver_when_released, &parcel);
    assert_true(parcel.delivered);
    sl_crew_await(&crew, &errand);
    assert_int_equal(parcel.started, 1);
    sightline_pool_destroy(crew.pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_rounds_get_one_thread_unless_the_build_is_shaken),
        cmocka_unit_test(a_failed_job_fails_its_round_and_not_the_next),
        cmocka_unit_test(a_crew_accounts_for_its_rounds),
        cmocka_unit_test(a_long_errand_runs_beside_its_crew),
        cmocka_unit_test(a_crew_of_one_runs_its_errand_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
