/* These tests cover the pool's own threads: their number, names, signals, sleep and failed starts.
 */
#include <errno.h>
#include <signal.h>
#include <time.h>

#if defined(_WIN32)
#include <windows.h>
#endif

#include "jobs/pool_helpers.h"
#include "platform/clock.h"
#include "support/allocator.h"
#include "support/testing.h"

static uint32_t threads_alive;
static uint32_t threads_allowed = UINT32_MAX;
static pthread_t newest[SIGHTLINE_MAX_THREADS * 2];

int __real_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
int __real_pthread_join(pthread_t id, void **result);

int __wrap_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    if (threads_alive >= threads_allowed) {
        return EAGAIN;
    }
    int error = __real_pthread_create(id, attributes, run, argument);
    if (error == 0) {
        newest[threads_alive++] = *id;
    }
    return error;
}

int __wrap_pthread_join(pthread_t id, void **result)
{
    threads_alive--;
    return __real_pthread_join(id, result);
}

static void the_thread_count_changes_between_groups(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(1);
    assert_int_equal(threads_alive, 0);
    static const uint32_t counts[] = {4, 4, 2, 9, 1, 3};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_ok(sightline_pool_set_threads(pool, counts[i]));
        assert_int_equal(sightline_pool_threads(pool), counts[i]);
        assert_int_equal(threads_alive, counts[i] - 1);
        assert_true(all_run_at_once(pool, counts[i]));
        assert_true(group_runs_correctly(pool, counts[i], 20));
    }
    assert_ok(sightline_pool_set_threads(pool, 0));
    assert_int_equal(sightline_pool_threads(pool), sightline_default_threads());
    sightline_pool_destroy(pool);
    assert_int_equal(threads_alive, 0);
}

static void submit_now(void *context, void (*task)(void *argument), void *argument)
{
    (void)context;
    task(argument);
}

static void a_hosted_pool_starts_no_thread(void **state)
{
    (void)state;
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 8;
    options.job_system.submit = submit_now;
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    assert_ok(sightline_pool_set_threads(pool, 16));
    assert_true(group_runs_correctly(pool, 16, 50));
    assert_int_equal(threads_alive, 0);
    sightline_pool_destroy(pool);
}

static void a_thread_that_cannot_start_leaves_nothing_behind(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 5;
    options.allocator = counting_allocator_use(&counter);
    sightline_pool *pool = NULL;
    for (threads_allowed = 0; threads_allowed < 4; threads_allowed++) {
        assert_status(sightline_pool_create(&options, &pool), SIGHTLINE_ERROR_THREAD);
        assert_null(pool);
        assert_int_equal(threads_alive, 0);
        assert_all_released(&counter);
    }
    assert_ok(sightline_pool_create(&options, &pool));

    threads_allowed = 6;
    assert_status(sightline_pool_set_threads(pool, 8), SIGHTLINE_ERROR_THREAD);
    threads_allowed = UINT32_MAX;
    assert_int_equal(sightline_pool_threads(pool), 5);
    assert_int_equal(threads_alive, 4);
    assert_true(all_run_at_once(pool, 5));
    sightline_pool_destroy(pool);
    assert_all_released(&counter);
}

static void a_refused_allocation_leaves_nothing_behind(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 3;
    options.allocator = counting_allocator_use(&counter);
    sightline_pool *pool = NULL;
    for (uint64_t granted = 0; pool == NULL; granted++) {
        assert_all_released(&counter);
        counting_allocator_refuse(&counter, granted, UINT32_MAX);
        sightline_status status = sightline_pool_create(&options, &pool);
        assert_status(status, pool ? SIGHTLINE_OK : SIGHTLINE_ERROR_MEMORY);
    }
    assert_status(sightline_pool_set_threads(pool, 4), SIGHTLINE_ERROR_MEMORY);
    assert_true(all_run_at_once(pool, 3));
    sightline_pool_destroy(pool);
    assert_all_released(&counter);
}

static void misuse_gets_a_status(void **state)
{
    (void)state;
    sightline_pool_options options = sightline_pool_defaults();
    sightline_pool *pool = NULL;
    assert_status(sightline_pool_create(NULL, &pool), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_pool_create(&options, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_pool_create(&(sightline_pool_options){0}, &pool),
                  SIGHTLINE_ERROR_ARGUMENT);
    options.threads = SIGHTLINE_MAX_THREADS + 1;
    assert_status(sightline_pool_create(&options, &pool), SIGHTLINE_ERROR_LIMIT);
    assert_status(sightline_pool_set_threads(NULL, 2), SIGHTLINE_ERROR_ARGUMENT);
    assert_int_equal(sightline_pool_threads(NULL), 0);
    sightline_pool_destroy(NULL);
}

#if defined(_WIN32)

static void read_name(pthread_t thread, char *name, size_t size)
{
    typedef HRESULT WINAPI name_function(HANDLE thread, wchar_t * *name);
    FARPROC found = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "GetThreadDescription");
    wchar_t *wide = NULL;
    assert_true(
        SUCCEEDED(((name_function *)(void (*)(void))found)(pthread_gethandle(thread), &wide)));
    assert_true(WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, (int)size, NULL, NULL) > 0);
    LocalFree(wide);
}

#else

static void read_name(pthread_t thread, char *name, size_t size)
{
    assert_int_equal(pthread_getname_np(thread, name, size), 0);
}

#endif

static void workers_have_names(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(13);
    char name[16];
    read_name(newest[0], name, sizeof name);
    assert_string_equal(name, "sightline-1");
    read_name(newest[11], name, sizeof name);
    assert_string_equal(name, "sightline-12");
    sightline_pool_destroy(pool);
}

/* Windows has no signal masks, and counts processor time only in ticks of milliseconds. */
#if !defined(_WIN32)

typedef struct masks {
    atomic_uint arrived;
    sigset_t of_worker[2];
} masks;

static void note_mask(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    masks *seen = context;
    pthread_sigmask(SIG_BLOCK, NULL, &seen->of_worker[worker]);
    increment(&seen->arrived);
    wait_for(&seen->arrived, 2);
}

static void workers_block_signals_and_the_caller_keeps_its_mask(void **state)
{
    (void)state;
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    sightline_pool *pool = create_pool(2);
    masks seen = {0};
    sl_pool_run(pool, 2, 2, note_mask, &seen, SL_WAIT_HELPING);
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGALRM, SIGCHLD, SIGUSR1};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        assert_false(sigismember(&seen.of_worker[0], signals[i]));
        assert_true(sigismember(&seen.of_worker[1], signals[i]));
    }
    assert_true(sigismember(&seen.of_worker[0], SIGUSR2));
    assert_false(sigismember(&seen.of_worker[1], SIGSEGV));
    sightline_pool_destroy(pool);
}

static uint64_t workers_cpu_ns(void)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < threads_alive; i++) {
        clockid_t clock;
        struct timespec used;
        assert_int_equal(pthread_getcpuclockid(newest[i], &clock), 0);
        assert_int_equal(clock_gettime(clock, &used), 0);
        total += (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
    }
    return total;
}

/* Returns true once the workers spend not one nanosecond in a tenth of a second. */
static bool workers_come_to_rest(sightline_pool *pool)
{
    for (int tries = 0; tries < 100; tries++) {
        uint64_t before = workers_cpu_ns();
        assert_true(group_runs_correctly(pool, 1, 50));
        sl_sleep_ns(100000000);
        if (workers_cpu_ns() == before) {
            return true;
        }
    }
    return false;
}

static void idle_workers_use_no_cpu_and_groups_of_one_worker_do_not_wake_them(void **state)
{
    (void)state;
    for (uint32_t threads = 2; threads <= 8; threads += 6) {
        sightline_pool *pool = create_pool(threads);
        assert_true(all_run_at_once(pool, threads));
        assert_true(workers_cpu_ns() > 0);
        assert_true(workers_come_to_rest(pool));
        sightline_pool_destroy(pool);
    }
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_thread_count_changes_between_groups),
        cmocka_unit_test(a_hosted_pool_starts_no_thread),
        cmocka_unit_test(a_thread_that_cannot_start_leaves_nothing_behind),
        cmocka_unit_test(a_refused_allocation_leaves_nothing_behind),
        cmocka_unit_test(misuse_gets_a_status),
        cmocka_unit_test(workers_have_names),
#if !defined(_WIN32)
        cmocka_unit_test(workers_block_signals_and_the_caller_keeps_its_mask),
        cmocka_unit_test(idle_workers_use_no_cpu_and_groups_of_one_worker_do_not_wake_them),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
