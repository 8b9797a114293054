#include "jobs/threads.h"

#include <ck_pr.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>

struct sl_threads {
    sem_t calls;
    void (*run)(void *context);
    void *context;
    uint32_t stopping; /* ck_pr, relaxed: the semaphore orders it */
    uint32_t count;
    pthread_t ids[];
};

static void *serve(void *argument)
{
    sl_threads *threads = argument;
    for (;;) {
        if (sem_wait(&threads->calls) != 0) {
            continue; /* interrupted, as by a debugger */
        }
        if (ck_pr_load_32(&threads->stopping)) {
            return NULL;
        }
        threads->run(threads->context);
    }
}

/* All but the signals of a fault, which would otherwise bypass the host's crash handler. */
static sigset_t signals_to_block(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        sigdelset(&signals, faults[i]);
    }
    return signals;
}

static bool add_thread(sl_threads *threads)
{
    pthread_t *id = &threads->ids[threads->count];
    if (pthread_create(id, NULL, serve, threads) != 0) {
        return false;
    }
    threads->count++;
    char name[24];
    snprintf(name, sizeof name, "sightline-%u", threads->count);
    pthread_setname_np(*id, name);
    return true;
}

sightline_status sl_threads_start(sl_memory *memory, uint32_t count, void (*run)(void *context),
                                  void *context, sl_threads **threads)
{
    sl_threads *made = NULL;
    SL_TRY(sl_allocate(memory, SL_ACCOUNT_FRAME, 1, sizeof *made + count * sizeof made->ids[0],
                       &made));
    sem_init(&made->calls, 0, 0);
    made->run = run;
    made->context = context;

    /* A thread inherits its creator's mask, so no signal can reach it even at its start. */
    sigset_t blocked = signals_to_block();
    sigset_t before;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = true;
    while (started && made->count < count) {
        started = add_thread(made);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (!started) {
        sl_threads_stop(memory, made);
        return SIGHTLINE_ERROR_THREAD;
    }
    *threads = made;
    return SIGHTLINE_OK;
}

void sl_threads_wake(sl_threads *threads)
{
    sem_post(&threads->calls);
}

void sl_threads_stop(sl_memory *memory, sl_threads *threads)
{
    if (threads == NULL) {
        return;
    }
    ck_pr_store_32(&threads->stopping, 1);
    for (uint32_t i = 0; i < threads->count; i++) {
        sem_post(&threads->calls);
    }
    for (uint32_t i = 0; i < threads->count; i++) {
        pthread_join(threads->ids[i], NULL);
    }
    sem_destroy(&threads->calls);
    sl_release(memory, threads);
}
