/* These tests pin the pool's workers to processors, and suspend them as a garbage collector does.
 */
#include <sched.h>
#include <signal.h>
#include <time.h>

#include "host/hosts.h"
#include "support/testing.h"

static cpu_set_t all_processors;
static pthread_t main_thread;
static atomic_uint backoffs;
static atomic_bool all_on_one_processor, pin_is_due;

int __real_nanosleep(const struct timespec *time, struct timespec *left);
int __real_sched_getcpu(void);
int __real_sched_getaffinity(pid_t thread, size_t size, cpu_set_t *set);

/* Returns the set of the first or the second processor that this program may use. */
static cpu_set_t only_processor(size_t rank)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    for (size_t processor = 0; processor < CPU_SETSIZE; processor++) {
        if (CPU_ISSET(processor, &all_processors) && rank-- == 0) {
            CPU_SET(processor, &set);
        }
    }
    return set;
}

static void pin(size_t rank)
{
    cpu_set_t set = only_processor(rank);
    sched_setaffinity(0, sizeof set, &set);
}

static void pin_worker_if_due(void)
{
    if (!pthread_equal(pthread_self(), main_thread) && atomic_exchange(&pin_is_due, false)) {
        pin(1);
    }
}

/* A worker that finds no free processor sleeps for 2 ms. No other sleep here is that long. */
int __wrap_nanosleep(const struct timespec *time, struct timespec *left)
{
    backoffs += time->tv_nsec >= 2000000;
    return __real_nanosleep(time, left);
}

int __wrap_sched_getcpu(void)
{
    return all_on_one_processor ? 0 : __real_sched_getcpu();
}

/* The host's pin arrives at the worst moment, just after a worker has read its own mask. */
int __wrap_sched_getaffinity(pid_t thread, size_t size, cpu_set_t *set)
{
    int result = __real_sched_getaffinity(thread, size, set);
    pin_worker_if_due();
    return result;
}

static sightline_pool *pool_with_one_worker(void)
{
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 2;
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    return pool;
}

static void note_worker(void *context)
{
    pin_worker_if_due();
    *(pthread_t *)context = pthread_self();
}

static pthread_t find_worker(sightline_pool *pool)
{
    pthread_t worker;
    visit_a_worker(pool, note_worker, &worker);
    return worker;
}

static void require_two_processors(void)
{
    if (CPU_COUNT(&all_processors) < 2) {
        skip();
    }
}

static int unpin(void **state)
{
    (void)state;
    all_on_one_processor = false;
    return sched_setaffinity(0, sizeof all_processors, &all_processors);
}

static void a_pin_stays(void **state)
{
    (void)state;
    require_two_processors();
    sightline_pool *pool = pool_with_one_worker();
    all_on_one_processor = true;
    pin_is_due = true;
    cpu_set_t wanted = only_processor(1);
    cpu_set_t found;
    assert_int_equal(pthread_getaffinity_np(find_worker(pool), sizeof found, &found), 0);
    sightline_pool_destroy(pool);
    assert_true(CPU_EQUAL(&found, &wanted));
}

static void assert_no_backoff_after_moving(bool worker_moves)
{
    require_two_processors();
    pin(0);
    sightline_pool *pool = pool_with_one_worker();
    pthread_t worker = find_worker(pool);
    cpu_set_t second = only_processor(1);
    assert_int_equal(
        pthread_setaffinity_np(worker_moves ? worker : main_thread, sizeof second, &second), 0);
    /* A backoff that began before the move has ended once the worker has run again. */
    find_worker(pool);
    backoffs = 0;
    for (int i = 0; i < 10; i++) {
        find_worker(pool);
    }
    sightline_pool_destroy(pool);
    assert_int_equal(backoffs, 0);
}

static void a_pool_from_a_pinned_thread_uses_workers_that_are_spread_later(void **state)
{
    (void)state;
    assert_no_backoff_after_moving(true);
}

static void a_pool_from_a_pinned_thread_follows_a_caller_that_moves_away(void **state)
{
    (void)state;
    assert_no_backoff_after_moving(false);
}

static atomic_bool signal_arrived;

static void note_signal(int signal)
{
    (void)signal;
    signal_arrived = true;
}

static void handle(int signal)
{
    assert_int_equal(sigaction(signal, &(struct sigaction){.sa_handler = note_signal}, NULL), 0);
}

static void note_mask(void *context)
{
    pthread_sigmask(SIG_BLOCK, NULL, context);
}

/* Boehm's collector suspends and resumes with the first two, and may start after the pool. */
static void a_collectors_signals_reach_a_worker(void **state)
{
    (void)state;
    const int signals[] = {SIGPWR, SIGXCPU, SIGRTMIN + 1};
    handle(SIGRTMIN + 1);
    sightline_pool *pool = pool_with_one_worker();
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        handle(signals[i]);
        sigset_t mask;
        visit_a_worker(pool, note_mask, &mask);
        assert_false(sigismember(&mask, signals[i]));
        signal_arrived = false;
        assert_int_equal(pthread_kill(find_worker(pool), signals[i]), 0);
        assert_true(wait_for_flag(&signal_arrived));
    }
    sightline_pool_destroy(pool);
}

static void signals_that_the_host_may_wait_for_stay_blocked(void **state)
{
    (void)state;
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, SIGXCPU);
    pthread_sigmask(SIG_BLOCK, &own, NULL);
    sightline_pool *pool = pool_with_one_worker();
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    sigset_t mask;
    visit_a_worker(pool, note_mask, &mask);
    sightline_pool_destroy(pool);
    assert_true(sigismember(&mask, SIGXCPU));
    assert_true(sigismember(&mask, SIGRTMIN + 2));
}

int main(void)
{
    main_thread = pthread_self();
    sched_getaffinity(0, sizeof all_processors, &all_processors);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_pin_stays, unpin),
        cmocka_unit_test_teardown(a_pool_from_a_pinned_thread_uses_workers_that_are_spread_later,
                                  unpin),
        cmocka_unit_test_teardown(a_pool_from_a_pinned_thread_follows_a_caller_that_moves_away,
                                  unpin),
        cmocka_unit_test(a_collectors_signals_reach_a_worker),
        cmocka_unit_test(signals_that_the_host_may_wait_for_stay_blocked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
