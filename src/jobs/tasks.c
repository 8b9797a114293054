#include "jobs/tasks.h"

#include "jobs/handover.h"

void sl_tasks_init(sl_tasks *tasks)
{
    *tasks = (sl_tasks){.lock = PTHREAD_MUTEX_INITIALIZER,
                        .ring = {.previous = &tasks->ring, .next = &tasks->ring}};
}

void sl_tasks_destroy(sl_tasks *tasks)
{
    pthread_mutex_destroy(&tasks->lock);
}

void sl_tasks_add(sl_tasks *tasks, sl_task *task)
{
    ck_pr_store_32(&task->unfinished, 1);
    sl_shake();
    pthread_mutex_lock(&tasks->lock);
    task->next = &tasks->ring;
    task->previous = tasks->ring.previous;
    task->previous->next = task;
    tasks->ring.previous = task;
    ck_pr_inc_32(&tasks->queued);
    pthread_mutex_unlock(&tasks->lock);
}

uint32_t sl_tasks_queued(const sl_tasks *tasks)
{
    return ck_pr_load_32(&tasks->queued);
}

static void unlink_task(sl_tasks *tasks, sl_task *task)
{
    task->previous->next = task->next;
    task->next->previous = task->previous;
    task->previous = task->next = NULL;
    ck_pr_dec_32(&tasks->queued);
}

sl_task *sl_tasks_take(sl_tasks *tasks)
{
    if (sl_tasks_queued(tasks) == 0) {
        return NULL;
    }
    sl_shake();
    pthread_mutex_lock(&tasks->lock);
    sl_task *task = tasks->ring.next == &tasks->ring ? NULL : tasks->ring.next;
    if (task != NULL) {
        unlink_task(tasks, task);
    }
    pthread_mutex_unlock(&tasks->lock);
    return task;
}

bool sl_tasks_take_back(sl_tasks *tasks, sl_task *task)
{
    sl_shake();
    pthread_mutex_lock(&tasks->lock);
    bool queued = task->next != NULL;
    if (queued) {
        unlink_task(tasks, task);
    }
    pthread_mutex_unlock(&tasks->lock);
    return queued;
}

void sl_task_run(sl_task *task)
{
    task->run(task->context);
    sl_hand_over(&task->unfinished);
    ck_pr_store_32(&task->unfinished, 0);
}

void sl_task_collect(sl_task *task)
{
    sl_take_over(&task->unfinished);
}
