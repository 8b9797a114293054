/* These tests play in hosts that have changed their floating-point environment. */
#include <fenv.h>

#include "host/hosts.h"
#include "host/tour.h"
#include "support/testing.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

static uint64_t default_digests[TOUR_VARIANTS];

/* These are the parts of the environment that a host can see. */
typedef struct float_state {
    int rounding, traps, flags;
    unsigned control;
} float_state;

#if defined(__x86_64__)
enum { FLUSH_TO_ZERO = 0x8040 };
#define get_control() _mm_getcsr()
#define set_control(value) _mm_setcsr(value)
#elif defined(__aarch64__) && !defined(__clang__)
enum { FLUSH_TO_ZERO = 1 << 24 };
#define get_control() __builtin_aarch64_get_fpcr()
#define set_control(value) __builtin_aarch64_set_fpcr(value)
#elif defined(__arm__) && !defined(__clang__)
enum { FLUSH_TO_ZERO = 1 << 24 };
#define get_control() __builtin_arm_get_fpscr()
#define set_control(value) __builtin_arm_set_fpscr(value)
#else
enum { FLUSH_TO_ZERO = 0 };
#define get_control() 0U
#define set_control(value) skip()
#endif

/* Only glibc has calls for traps. MXCSR has a bit that masks each exception, 7 above its flag. */
#if defined(__x86_64__) && !defined(__GLIBC__)
#define fegetexcept() ((int)(~_mm_getcsr() >> 7) & FE_ALL_EXCEPT)
#define fedisableexcept(traps) _mm_setcsr(_mm_getcsr() | (unsigned)(traps) << 7)
static int feenableexcept(int traps)
{
    _mm_setcsr(_mm_getcsr() & ~((unsigned)traps << 7));
    return 0;
}
#endif

static float_state current_state(void)
{
    return (float_state){fegetround(), fegetexcept(), fetestexcept(FE_ALL_EXCEPT), get_control()};
}

static int play_default_tours(void **state)
{
    (void)state;
    tour_prepare();
    for (uint32_t variant = 0; variant < TOUR_VARIANTS; variant++) {
        tour_result result = tour_play((tour_plan){.variant = variant, .threads = 1});
        assert_int_equal(result.failed_line, 0);
        default_digests[variant] = result.digest;
    }
    return 0;
}

static int reset_environment(void **state)
{
    (void)state;
    return fesetenv(FE_DFL_ENV);
}

static void assert_tours_are_unaffected(void)
{
    float_state before = current_state();
    for (uint32_t variant = 0; variant < TOUR_VARIANTS; variant++) {
        tour_result result = tour_play((tour_plan){.variant = variant, .threads = 2});
        float_state after = current_state();
        assert_int_equal(result.failed_line, 0);
        assert_int_equal(result.digest, default_digests[variant]);
        assert_memory_equal(&after, &before, sizeof before);
    }
}

static void no_trap_fires(void **state)
{
    (void)state;
    /* Most ARM processors cannot trap. There, the test of the flags finds the same faults. */
    if (feenableexcept(FE_ALL_EXCEPT) == -1) {
        fedisableexcept(FE_ALL_EXCEPT);
        skip();
    }
    assert_tours_are_unaffected();
    /* cmocka computes a test's duration before its teardown. */
    fedisableexcept(FE_ALL_EXCEPT);
}

static void no_flag_is_raised_or_cleared(void **state)
{
    (void)state;
    assert_tours_are_unaffected();
    feraiseexcept(FE_ALL_EXCEPT);
    assert_tours_are_unaffected();
}

static void the_rounding_mode_changes_no_result(void **state)
{
    (void)state;
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_int_equal(fesetround(modes[i]), 0);
        assert_tours_are_unaffected();
    }
}

static void flushing_to_zero_changes_no_result(void **state)
{
    (void)state;
    set_control(get_control() | FLUSH_TO_ZERO);
    assert_tours_are_unaffected();
}

static void note_state(void *context)
{
    *(float_state *)context = current_state();
}

static void assert_callback_has_callers_modes(sightline_pool *pool)
{
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO);
    float_state own = current_state();
    float_state seen = {0};
    visit_a_worker(pool, note_state, &seen);
    assert_int_equal(seen.rounding, FE_UPWARD);
    assert_memory_equal(&seen, &own, sizeof own);
}

static void a_callback_on_a_worker_has_the_modes_of_the_thread_that_steps(void **state)
{
    (void)state;
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 2;
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    assert_callback_has_callers_modes(pool);
    sightline_pool_destroy(pool);
}

typedef struct job_thread {
    scheduler tasks;
    float_state before, after;
} job_thread;

static void *run_tasks_rounding_down(void *context)
{
    job_thread *self = context;
    fesetround(FE_DOWNWARD);
    feenableexcept(FE_ALL_EXCEPT);
    self->before = current_state();
    scheduler_run(&self->tasks);
    self->after = current_state();
    return NULL;
}

static void a_thread_of_the_job_system_keeps_its_own_environment(void **state)
{
    (void)state;
    static job_thread worker = {.tasks = SCHEDULER_INITIALIZER};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_tasks_rounding_down, &worker), 0);
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 2;
    options.job_system = scheduler_job_system(&worker.tasks);
    assert_int_equal(tour_play((tour_plan){0, 2, options.job_system}).digest, default_digests[0]);
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    assert_callback_has_callers_modes(pool);
    sightline_pool_destroy(pool);
    scheduler_stop(&worker.tasks);
    pthread_join(thread, NULL);
    assert_memory_equal(&worker.after, &worker.before, sizeof worker.before);
}

#define float_test(test) cmocka_unit_test_setup_teardown(test, reset_environment, reset_environment)

int main(void)
{
    const struct CMUnitTest tests[] = {
        float_test(no_flag_is_raised_or_cleared),
        float_test(the_rounding_mode_changes_no_result),
        float_test(flushing_to_zero_changes_no_result),
        float_test(a_callback_on_a_worker_has_the_modes_of_the_thread_that_steps),
        float_test(no_trap_fires),
        float_test(a_thread_of_the_job_system_keeps_its_own_environment),
    };
    return cmocka_run_group_tests(tests, play_default_tours, NULL);
}
