#include "platform/sync.h"

#if defined(__linux__)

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

#else

void sl_semaphore_init(sl_semaphore *semaphore)
{
    sl_mutex_init(&semaphore->lock);
    sl_condition_init(&semaphore->posted);
    semaphore->count = 0;
}

void sl_semaphore_destroy(sl_semaphore *semaphore)
{
    sl_condition_destroy(&semaphore->posted);
    sl_mutex_destroy(&semaphore->lock);
}

void sl_semaphore_post(sl_semaphore *semaphore)
{
    sl_mutex_lock(&semaphore->lock);
    semaphore->count++;
    sl_condition_wake_one(&semaphore->posted);
    sl_mutex_unlock(&semaphore->lock);
}

void sl_semaphore_wait(sl_semaphore *semaphore)
{
    sl_mutex_lock(&semaphore->lock);
    while (semaphore->count == 0) {
        sl_condition_wait(&semaphore->posted, &semaphore->lock);
    }
    semaphore->count--;
    sl_mutex_unlock(&semaphore->lock);
}

#endif
