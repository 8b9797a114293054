/* A set of named threads that sleep until they are woken, run one function, and sleep again. */
#ifndef SL_JOBS_THREADS_H
#define SL_JOBS_THREADS_H

#include "base/memory.h"

typedef struct sl_threads sl_threads;

/* On failure no thread is left behind. */
sightline_status sl_threads_start(sl_memory *memory, uint32_t count, void (*run)(void *context),
                                  void *context, sl_threads **threads);

/* One more call of `run`, on whichever thread is free first. Never blocks. */
void sl_threads_wake(sl_threads *threads);

/* Waits for the calls in progress, and drops those that have not begun. NULL is allowed. */
void sl_threads_stop(sl_memory *memory, sl_threads *threads);

#endif
