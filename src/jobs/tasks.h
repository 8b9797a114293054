/* The tasks that wait for a thread, oldest first. Nothing here wakes anybody. */
#ifndef SL_JOBS_TASKS_H
#define SL_JOBS_TASKS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* The caller owns it, and keeps it in place from start to finish. */
typedef struct sl_task {
    void (*run)(void *context);
    void *context;
    /* The pool's, from here on. */
    struct sl_task *previous, *next; /* NULL unless it is queued */
    uint64_t rounds_before;          /* the serial of the last round before its start */
    uint32_t unfinished;             /* ck_pr */
} sl_task;

typedef struct sl_tasks {
    pthread_mutex_t lock; /* guards the links, and passes a task's input to its thread */
    sl_task ring;         /* stands between the newest and the oldest */
    uint32_t queued;      /* ck_pr; only a hint outside the lock */
} sl_tasks;

void sl_tasks_init(sl_tasks *tasks);
void sl_tasks_destroy(sl_tasks *tasks);

void sl_tasks_add(sl_tasks *tasks, sl_task *task);
uint32_t sl_tasks_queued(const sl_tasks *tasks);

/* The oldest, or NULL. */
sl_task *sl_tasks_take(sl_tasks *tasks);

/* False if another thread has taken it. */
bool sl_tasks_take_back(sl_tasks *tasks, sl_task *task);

/* Runs a task that was taken. Its owner may free it as soon as `unfinished` is 0. */
void sl_task_run(sl_task *task);

/* By the owner, once it has seen `unfinished` at 0: makes what the task wrote visible. */
void sl_task_collect(sl_task *task);

#endif
