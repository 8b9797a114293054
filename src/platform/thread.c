#include "platform/thread.h"

#include <sched.h>
#include <signal.h>

/* A worker blocks every signal but those of a fault, which must reach the host's crash handler. */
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

bool sl_thread_start(pthread_t *thread, const char *name, void *(*run)(void *context),
                     void *context)
{
    /* A thread inherits its creator's mask, so no signal can reach it even at its start. */
    sigset_t blocked = signals_to_block();
    sigset_t before;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        pthread_setname_np(*thread, name);
    }
    return started;
}

void sl_thread_yield(void)
{
    sched_yield();
}

void sl_semaphore_init(sl_semaphore *semaphore)
{
    sem_init(&semaphore->count, 0, 0);
}

void sl_semaphore_destroy(sl_semaphore *semaphore)
{
    sem_destroy(&semaphore->count);
}

void sl_semaphore_post(sl_semaphore *semaphore)
{
    sem_post(&semaphore->count);
}

void sl_semaphore_wait(sl_semaphore *semaphore)
{
    /* The wait fails only when it is interrupted, as it is by a debugger. */
    while (sem_wait(&semaphore->count) != 0) {
    }
}
