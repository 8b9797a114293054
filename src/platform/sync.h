/* Mutexes, condition variables and semaphores, on pthreads. */
#ifndef SL_PLATFORM_SYNC_H
#define SL_PLATFORM_SYNC_H

#include <stdint.h>

/* WASI has no pthreads and only one thread, so there SL_WITH_THREADS drops each call. */
#if defined(__wasi__)

typedef struct sl_mutex {
    char unused;
} sl_mutex, sl_condition;

#define SL_WITH_THREADS(object, call) ((void)(object))

#else

#include <pthread.h>

typedef pthread_mutex_t sl_mutex;
typedef pthread_cond_t sl_condition;

#define SL_WITH_THREADS(object, call) ((void)(call))

#endif

static inline void sl_mutex_init(sl_mutex *mutex)
{
    SL_WITH_THREADS(mutex, *mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER);
}

static inline void sl_mutex_destroy(sl_mutex *mutex)
{
    SL_WITH_THREADS(mutex, pthread_mutex_destroy(mutex));
}

static inline void sl_mutex_lock(sl_mutex *mutex)
{
    SL_WITH_THREADS(mutex, pthread_mutex_lock(mutex));
}

static inline void sl_mutex_unlock(sl_mutex *mutex)
{
    SL_WITH_THREADS(mutex, pthread_mutex_unlock(mutex));
}

static inline void sl_condition_init(sl_condition *condition)
{
    SL_WITH_THREADS(condition, *condition = (pthread_cond_t)PTHREAD_COND_INITIALIZER);
}

static inline void sl_condition_destroy(sl_condition *condition)
{
    SL_WITH_THREADS(condition, pthread_cond_destroy(condition));
}

/* The caller of these three holds the mutex. A wait may end without a wake. */
static inline void sl_condition_wait(sl_condition *condition, sl_mutex *mutex)
{
    (void)mutex;
    SL_WITH_THREADS(condition, pthread_cond_wait(condition, mutex));
}

static inline void sl_condition_wake_one(sl_condition *condition)
{
    SL_WITH_THREADS(condition, pthread_cond_signal(condition));
}

static inline void sl_condition_wake_all(sl_condition *condition)
{
    SL_WITH_THREADS(condition, pthread_cond_broadcast(condition));
}

/* A counting semaphore starts at 0. Linux has one that takes no lock. macOS declares sem_init
 * without implementing it, so the other systems count under a mutex. */
#if defined(__linux__)

#include <semaphore.h>

typedef struct sl_semaphore {
    sem_t count;
} sl_semaphore;

#else

typedef struct sl_semaphore {
    sl_mutex lock;
    sl_condition posted;
    uint32_t count;
} sl_semaphore;

#endif

void sl_semaphore_init(sl_semaphore *semaphore);
void sl_semaphore_destroy(sl_semaphore *semaphore);
void sl_semaphore_post(sl_semaphore *semaphore);
void sl_semaphore_wait(sl_semaphore *semaphore);

#endif
