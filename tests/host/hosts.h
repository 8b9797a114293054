/* These are the parts of a host that several tests in this folder need. */
#ifndef TESTS_HOST_HOSTS_H
#define TESTS_HOST_HOSTS_H

#include <pthread.h>
#include <stdatomic.h>

#include <sightline/sightline.h>

#include "platform/atomic.h"

/* A sanitizer makes system calls of its own, replaces malloc, and enlarges stack frames. */
#if defined(__SANITIZE_ADDRESS__) || defined(SL_THREAD_SANITIZER)
#define HOST_IS_SANITIZED true
#else
#define HOST_IS_SANITIZED false
#endif

/* Returns false if the flag is still clear after a time that only a hang exceeds. */
bool wait_for_flag(atomic_bool *flag);

/* Steps a new world on the pool, whose pair callback calls `visit` once on a thread other than the
 * caller's. */
void visit_a_worker(sightline_pool *pool, void (*visit)(void *context), void *context);

/* A scheduler is a job system whose one thread, which the test starts, runs scheduler_run. */
typedef struct scheduler {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct {
        void (*run)(void *argument);
        void *argument;
    } tasks[2 * SIGHTLINE_MAX_THREADS];
    size_t count;
    bool stopping;
} scheduler;

#define SCHEDULER_INITIALIZER                                                  \
    {                                                                          \
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER \
    }

sightline_job_system scheduler_job_system(scheduler *self);

/* Runs tasks until scheduler_stop is called. */
void scheduler_run(scheduler *self);
void scheduler_stop(scheduler *self);

#endif
