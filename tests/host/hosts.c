#include "host/hosts.h"

#include "platform/clock.h"
#include "support/testing.h"

bool wait_for_flag(atomic_bool *flag)
{
    uint64_t deadline = sl_now_ns() + UINT64_C(30000000000);
    while (!*flag && sl_now_ns() < deadline) {
        sl_sleep_ns(100000);
    }
    return *flag;
}

typedef struct worker_visit {
    void (*visit)(void *context);
    void *context;
    pthread_t caller;
    atomic_bool claimed, done;
} worker_visit;

static void visit_or_wait(void *context, sightline_pair_check *checks, size_t count,
                          uint32_t worker)
{
    (void)checks, (void)count, (void)worker;
    worker_visit *self = context;
    if (pthread_equal(pthread_self(), self->caller)) {
        assert_true(wait_for_flag(&self->done));
    } else if (!atomic_exchange(&self->claimed, true)) {
        self->visit(self->context);
        self->done = true;
    }
}

void visit_a_worker(sightline_pool *pool, void (*visit)(void *context), void *context)
{
    worker_visit self = {.visit = visit, .context = context, .caller = pthread_self()};
    sightline_world_options options = sightline_world_defaults(8, 8);
    options.pool = pool;
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.range = SIGHTLINE_PAIR_RANGE_ALL;
    pairs.line_of_sight = visit_or_wait;
    pairs.context = &self;
    sightline_actor_options unit = sightline_actor_defaults();
    unit.sight = 1;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    assert_ok(sightline_pairs_enable(world, &pairs));
    for (int i = 0; i < 400; i++) {
        sightline_actor actor;
        assert_ok(sightline_actor_spawn(world, &unit, &actor));
    }
    assert_ok(sightline_world_step(world));
    sightline_world_destroy(world);
    assert_true(self.done);
}

static void submit(void *context, void (*task)(void *argument), void *argument)
{
    scheduler *self = context;
    pthread_mutex_lock(&self->lock);
    self->tasks[self->count].run = task;
    self->tasks[self->count++].argument = argument;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

sightline_job_system scheduler_job_system(scheduler *self)
{
    return (sightline_job_system){submit, self};
}

void scheduler_run(scheduler *self)
{
    pthread_mutex_lock(&self->lock);
    while (self->count > 0 || !self->stopping) {
        if (self->count == 0) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        void (*run)(void *argument) = self->tasks[--self->count].run;
        void *argument = self->tasks[self->count].argument;
        pthread_mutex_unlock(&self->lock);
        run(argument);
        pthread_mutex_lock(&self->lock);
    }
    pthread_mutex_unlock(&self->lock);
}

void scheduler_stop(scheduler *self)
{
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}
