/* Threads and semaphores. Mutexes and condition variables are those of pthreads, which code uses
 * directly after including this header. */
#ifndef SL_PLATFORM_THREAD_H
#define SL_PLATFORM_THREAD_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

/* Starts a thread that the host's signals do not interrupt, and returns false if the system
 * refuses. Debuggers and profilers show `name`, which has at most 15 bytes. The caller joins the
 * thread. */
bool sl_thread_start(pthread_t *thread, const char *name, void *(*run)(void *context),
                     void *context);

/* Lets another thread run on this processor. */
void sl_thread_yield(void);

/* A counting semaphore, which starts at 0. */
typedef struct sl_semaphore {
    sem_t count;
} sl_semaphore;

void sl_semaphore_init(sl_semaphore *semaphore);
void sl_semaphore_destroy(sl_semaphore *semaphore);
void sl_semaphore_post(sl_semaphore *semaphore);
void sl_semaphore_wait(sl_semaphore *semaphore);

#endif
