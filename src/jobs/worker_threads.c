#include "jobs/worker_threads.h"

#include "platform/atomic.h"
#include "platform/sync.h"
#include "platform/thread.h"

#include <stdio.h>

struct sl_worker_threads {
    sl_semaphore wakes;
    void (*run)(void *context);
    void *context;
    uint32_t stopping; /* This flag is a relaxed atomic, which the semaphore orders. */
    uint32_t count;
    sl_thread ids[];
};

static void *thread_main(void *argument)
{
    sl_worker_threads *threads = argument;
    for (;;) {
        sl_semaphore_wait(&threads->wakes);
        if (ck_pr_load_32(&threads->stopping)) {
            return NULL;
        }
        threads->run(threads->context);
    }
}

sightline_status sl_worker_threads_start(sl_memory *memory, uint32_t count,
                                         void (*run)(void *context), void *context,
                                         sl_worker_threads **threads)
{
    if (!SL_HAS_THREADS) {
        return SL_FAIL(SIGHTLINE_ERROR_THREAD, "this system has no threads: set `threads` to 1");
    }
    sl_worker_threads *made = NULL;
    SL_TRY(
        sl_allocate(memory, SL_MEMORY_FRAME, 1, sizeof *made + count * sizeof made->ids[0], &made));
    sl_semaphore_init(&made->wakes);
    made->run = run;
    made->context = context;
    for (; made->count < count; made->count++) {
        char name[24];
        snprintf(name, sizeof name, "sightline-%u", made->count + 1);
        if (!sl_thread_start(&made->ids[made->count], name, thread_main, made)) {
            sl_worker_threads_stop(memory, made);
            return SL_FAIL(SIGHTLINE_ERROR_THREAD, "the system refused to start the thread %s",
                           name);
        }
    }
    *threads = made;
    return SIGHTLINE_OK;
}

void sl_worker_threads_wake(sl_worker_threads *threads)
{
    sl_semaphore_post(&threads->wakes);
}

void sl_worker_threads_stop(sl_memory *memory, sl_worker_threads *threads)
{
    if (threads == NULL) {
        return;
    }
    ck_pr_store_32(&threads->stopping, 1);
    for (uint32_t i = 0; i < threads->count; i++) {
        sl_semaphore_post(&threads->wakes);
    }
    for (uint32_t i = 0; i < threads->count; i++) {
        sl_thread_join(threads->ids[i]);
    }
    sl_semaphore_destroy(&threads->wakes);
    sl_release(memory, threads);
}
