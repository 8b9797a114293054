#include "platform/thread.h"

#include "platform/assert.h"

#include <errno.h>
#include <sched.h>

#if defined(__wasi__)

bool sl_thread_start(sl_thread *thread, const char *name, void *(*run)(void *context),
                     void *context)
{
    (void)name;
    (void)run;
    (void)context;
    *thread = 0;
    return false;
}

void sl_thread_join(sl_thread thread)
{
    (void)thread;
    SL_ASSERT(SL_HAS_THREADS);
}

#elif defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* MinGW's pthread_setname_np reaches only a debugger that is already attached. The system's own
 * call came with Windows 10, so it is looked up. */
static void set_name(sl_thread thread, const char *name)
{
    typedef HRESULT WINAPI name_function(HANDLE thread, const wchar_t *name);
    FARPROC found = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription");
    wchar_t wide[16];
    if (found != NULL && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, ARRAYSIZE(wide)) > 0) {
        ((name_function *)(void (*)(void))found)(pthread_gethandle(thread), wide);
    }
}

bool sl_thread_start(sl_thread *thread, const char *name, void *(*run)(void *context),
                     void *context)
{
    int host_errno = errno;
    bool started = pthread_create(thread, NULL, run, context) == 0;
    if (started) {
        set_name(*thread, name);
    }
    errno = host_errno;
    return started;
}

#else

#include <signal.h>

/* A game's callbacks run on these threads. By default musl would give them only 128 KiB of stack,
 * and macOS 512 KiB. A larger default is kept. */
enum { MIN_STACK_BYTES = 1 << 20 };

static bool create_with_stack(sl_thread *thread, void *(*run)(void *context), void *context)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    size_t bytes = 0;
    bool started = pthread_attr_getstacksize(&attributes, &bytes) == 0 &&
                   (bytes >= MIN_STACK_BYTES ||
                    pthread_attr_setstacksize(&attributes, MIN_STACK_BYTES) == 0) &&
                   pthread_create(thread, &attributes, run, context) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

#if defined(__APPLE__)

#include <stdio.h>
#include <stdlib.h>

/* Collectors on macOS suspend threads through the Mach kernel, and need no signal. */
static bool may_suspend_threads(int signal)
{
    (void)signal;
    return false;
}

/* On macOS a thread can name only itself. It gets this struct, and frees it. */
typedef struct named_start {
    char name[16];
    void *(*run)(void *context);
    void *context;
} named_start;

static void *name_self_and_run(void *argument)
{
    named_start start = *(named_start *)argument;
    free(argument);
    pthread_setname_np(start.name);
    return start.run(start.context);
}

static bool create_named(sl_thread *thread, const char *name, void *(*run)(void *context),
                         void *context)
{
    named_start *start = malloc(sizeof *start);
    if (start == NULL) {
        return false;
    }
    *start = (named_start){.run = run, .context = context};
    (void)snprintf(start->name, sizeof start->name, "%s", name);
    if (!create_with_stack(thread, name_self_and_run, start)) {
        free(start);
        return false;
    }
    return true;
}

#else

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

static bool create_named(sl_thread *thread, const char *name, void *(*run)(void *context),
                         void *context)
{
    if (!create_with_stack(thread, run, context)) {
        return false;
    }
    pthread_setname_np(*thread, name);
    return true;
}

#endif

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
    for (int signal = 1; signal < NSIG; signal++) {
        if (may_suspend_threads(signal) && !sigismember(of_creator, signal)) {
            sigdelset(&signals, signal);
        }
    }
    return signals;
}

bool sl_thread_start(sl_thread *thread, const char *name, void *(*run)(void *context),
                     void *context)
{
    int host_errno = errno;
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, NULL, &before);
    /* A thread inherits its creator's mask, so no signal can reach it even at its start. */
    sigset_t blocked = signals_to_block(&before);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    bool started = create_named(thread, name, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = host_errno;
    return started;
}

#endif

#if !defined(__wasi__)
void sl_thread_join(sl_thread thread)
{
    pthread_join(thread, NULL);
}
#endif

void sl_thread_yield(void)
{
    sched_yield();
}
