/* A task is one function call that runs beside its caller: see sl_task_start in pool.h. This is a
 * pool's queue of the tasks that no thread has taken yet, oldest first. Nothing here wakes a
 * thread. */
#ifndef SL_JOBS_TASK_QUEUE_H
#define SL_JOBS_TASK_QUEUE_H

#include "platform/float_env.h"
#include "platform/sync.h"

#include <stdbool.h>

#include <stdint.h>

/* The caller owns a task, sets its first two members, zeroes the rest, and keeps it in place until
 * sl_task_wait returns. */
typedef struct sl_task {
    void (*run)(void *context);
    void *context;
    struct sl_task *previous, *next; /* The links are NULL unless the task is queued. */
    uint64_t last_serial_before;     /* Job groups with a greater serial opened after its start. */
    sl_float_env float_env; /* The task runs in the environment of the thread that started it. */
    uint32_t unfinished;    /* This flag is atomic. */
} sl_task;

typedef struct sl_task_queue {
    sl_mutex lock;    /* The lock guards the links, and passes a task's input to its thread. */
    sl_task sentinel; /* The list is circular, and this node lies between its two ends. */
    uint32_t length;  /* The length is atomic, and only a hint outside the lock. */
} sl_task_queue;

void sl_task_queue_init(sl_task_queue *queue);
void sl_task_queue_destroy(sl_task_queue *queue);

void sl_task_queue_push(sl_task_queue *queue, sl_task *task);
uint32_t sl_task_queue_length(const sl_task_queue *queue);

/* Takes out the oldest task, or returns NULL. */
sl_task *sl_task_queue_pop(sl_task_queue *queue);

/* Takes out this task, or returns false if another thread has already done so. */
bool sl_task_queue_remove(sl_task_queue *queue, sl_task *task);

/* Runs a task that was taken out. Its owner may free it as soon as `unfinished` is 0. */
void sl_task_run(sl_task *task);

/* Makes what the task wrote visible to its owner, which must have seen `unfinished` at 0. */
void sl_task_acquire_results(sl_task *task);

#endif
