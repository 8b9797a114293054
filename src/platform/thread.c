#include "platform/thread.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>

static bool has_handler(int signal)
{
    struct sigaction action;
    return sigaction(signal, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
           action.sa_handler != SIG_IGN;
}

/* Returns whether a garbage collector may suspend threads with this signal. Boehm's uses the first
 * two. Mono and .NET use real-time signals, but one without a handler may be meant for sigwait. */
static bool may_suspend_threads(int signal)
{
    return signal == SIGPWR || signal == SIGXCPU || (signal >= SIGRTMIN && has_handler(signal));
}

/* A worker leaves the host's signals to the host's threads, with two exceptions. Those of a fault
 * must reach the crash handler. Those of a collector must reach a worker that a callback has
 * attached to it, so they are blocked only if the worker's creator blocks them. */
static sigset_t signals_to_block(const sigset_t *of_creator)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        sigdelset(&signals, faults[i]);
    }
    for (int signal = 1; signal <= SIGRTMAX; signal++) {
        if (may_suspend_threads(signal) && !sigismember(of_creator, signal)) {
            sigdelset(&signals, signal);
        }
    }
    return signals;
}

bool sl_thread_start(pthread_t *thread, const char *name, void *(*run)(void *context),
                     void *context)
{
    int host_errno = errno;
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, NULL, &before);
    /* A thread inherits its creator's mask, so no signal can reach it even at its start. */
    sigset_t blocked = signals_to_block(&before);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    bool started = pthread_create(thread, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        pthread_setname_np(*thread, name);
    }
    errno = host_errno;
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
    /* The wait fails only when it is interrupted, as it is by a debugger or a collector. */
    while (sem_wait(&semaphore->count) != 0) {
    }
}
