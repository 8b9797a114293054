/* These tests fill a thread's stack with a pattern, and find how much of it the library overwrites.
 */
#include <stdlib.h>
#include <string.h>

#include "host/hosts.h"
#include "host/tour.h"
#include "support/testing.h"

enum { STACK_BOUND = 32 << 10, STACK_SIZE = 1 << 20, PATTERN = 0xA5 };

typedef struct measured_thread {
    void (*run)(void *context);
    void *context;
    pthread_t id;
    uint8_t *stack;
    uintptr_t top;
} measured_thread;

static void *run_measured(void *argument)
{
    measured_thread *self = argument;
    self->top = (uintptr_t)&self;
    self->run(self->context);
    return NULL;
}

static void start(measured_thread *self, void (*run)(void *context), void *context)
{
    /* The bound is for optimised builds. */
#ifndef __OPTIMIZE__
    skip();
#endif
    if (HOST_IS_SANITIZED) {
        skip();
    }
    *self = (measured_thread){.run = run, .context = context, .stack = malloc(STACK_SIZE)};
    assert_non_null(self->stack);
    memset(self->stack, PATTERN, STACK_SIZE);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstack(&attributes, self->stack, STACK_SIZE), 0);
    assert_int_equal(pthread_create(&self->id, &attributes, run_measured, self), 0);
    pthread_attr_destroy(&attributes);
}

static void join_and_assert_bound(measured_thread *self)
{
    pthread_join(self->id, NULL);
    const uint8_t *deepest = self->stack;
    while (*deepest == PATTERN) {
        deepest++;
    }
    size_t used = self->top - (uintptr_t)deepest;
    free(self->stack);
    print_message("# %zu bytes of stack\n", used);
    assert_in_range(used, 1, STACK_BOUND);
}

typedef struct tours {
    tour_plan plan;
    int failed_line;
} tours;

static void play_tours(void *context)
{
    tours *self = context;
    for (; self->plan.variant < TOUR_VARIANTS && self->failed_line == 0; self->plan.variant++) {
        self->failed_line = tour_play(self->plan).failed_line;
    }
}

static void assert_tours_keep_the_bound(tour_plan plan)
{
    tours all = {plan, 0};
    measured_thread caller;
    start(&caller, play_tours, &all);
    join_and_assert_bound(&caller);
    assert_int_equal(all.failed_line, 0);
}

static void every_call_keeps_the_bound(void **state)
{
    (void)state;
    assert_tours_keep_the_bound((tour_plan){.threads = 1});
    assert_tours_keep_the_bound((tour_plan){.threads = 8});
}

static void run_scheduler(void *context)
{
    scheduler_run(context);
}

static void tasks_of_a_job_system_keep_the_bound(void **state)
{
    (void)state;
    static scheduler tasks = SCHEDULER_INITIALIZER;
    measured_thread worker;
    start(&worker, run_scheduler, &tasks);
    assert_tours_keep_the_bound((tour_plan){0, 8, scheduler_job_system(&tasks)});
    scheduler_stop(&tasks);
    join_and_assert_bound(&worker);
}

static void submit_now(void *context, void (*task)(void *argument), void *argument)
{
    (void)context;
    task(argument);
}

static void step_many_worlds(void *context)
{
    sightline_pool_options pool_options = sightline_pool_defaults();
    pool_options.threads = SIGHTLINE_MAX_THREADS;
    pool_options.job_system.submit = submit_now;
    sightline_world_options options = sightline_world_defaults(8, 8);
    sightline_world *worlds[SIGHTLINE_MAX_THREADS] = {NULL};
    bool ok = sightline_pool_create(&pool_options, &options.pool) == SIGHTLINE_OK;
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        ok = ok && sightline_world_create(&options, &worlds[i]) == SIGHTLINE_OK;
    }
    *(bool *)context =
        ok && sightline_worlds_step(options.pool, worlds, COUNT_OF(worlds), NULL) == SIGHTLINE_OK;
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        sightline_world_destroy(worlds[i]);
    }
    sightline_pool_destroy(options.pool);
}

static void tasks_that_run_inside_submit_do_not_pile_up(void **state)
{
    (void)state;
    bool stepped = false;
    measured_thread caller;
    start(&caller, step_many_worlds, &stepped);
    join_and_assert_bound(&caller);
    assert_true(stepped);
}

int main(void)
{
    tour_prepare();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_keeps_the_bound),
        cmocka_unit_test(tasks_of_a_job_system_keep_the_bound),
        cmocka_unit_test(tasks_that_run_inside_submit_do_not_pile_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
