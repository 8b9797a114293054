/* Starting and joining threads, on pthreads. WASI has only one thread, so none starts there. */
#ifndef SL_PLATFORM_THREAD_H
#define SL_PLATFORM_THREAD_H

#include <stdbool.h>

#if defined(__wasi__)
enum { SL_HAS_THREADS = 0 };
typedef char sl_thread;
#else
#include <pthread.h>
enum { SL_HAS_THREADS = 1 };
typedef pthread_t sl_thread;
#endif

/* Starts a thread that the host's signals do not interrupt, and returns false if the system
 * refuses. Debuggers and profilers show `name`, which has at most 15 bytes of ASCII. The caller
 * joins the thread. */
bool sl_thread_start(sl_thread *thread, const char *name, void *(*run)(void *context),
                     void *context);
void sl_thread_join(sl_thread thread);

/* Lets another thread run on this processor. */
void sl_thread_yield(void);

#endif
