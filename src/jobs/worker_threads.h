/* The threads that a pool owns. Each sleeps until it is woken, calls one function, and sleeps
 * again. */
#ifndef SL_JOBS_WORKER_THREADS_H
#define SL_JOBS_WORKER_THREADS_H

#include "base/memory.h"

typedef struct sl_worker_threads sl_worker_threads;

/* Starts `count` sleeping threads. On failure no thread is left behind. */
sightline_status sl_worker_threads_start(sl_memory *memory, uint32_t count,
                                         void (*run)(void *context), void *context,
                                         sl_worker_threads **threads);

/* Asks for one more call of `run`, on whichever thread is free first. It never blocks. */
void sl_worker_threads_wake(sl_worker_threads *threads);

/* Waits for the calls in progress, drops those that have not begun, and frees `threads`, which may
 * be NULL. */
void sl_worker_threads_stop(sl_memory *memory, sl_worker_threads *threads);

#endif
