#include "jobs/task_queue.h"

#include "jobs/handoff.h"

void sl_task_queue_init(sl_task_queue *queue)
{
    *queue = (sl_task_queue){.sentinel = {.previous = &queue->sentinel, .next = &queue->sentinel}};
    sl_mutex_init(&queue->lock);
}

void sl_task_queue_destroy(sl_task_queue *queue)
{
    SL_ASSERT(sl_task_queue_length(queue) == 0);
    sl_mutex_destroy(&queue->lock);
}

void sl_task_queue_push(sl_task_queue *queue, sl_task *task)
{
    SL_ASSERT(task->next == NULL && ck_pr_load_32(&task->unfinished) == 0);
    ck_pr_store_32(&task->unfinished, 1);
    sl_fuzz_pause();
    sl_mutex_lock(&queue->lock);
    task->next = &queue->sentinel;
    task->previous = queue->sentinel.previous;
    task->previous->next = task;
    queue->sentinel.previous = task;
    ck_pr_inc_32(&queue->length);
    sl_mutex_unlock(&queue->lock);
}

uint32_t sl_task_queue_length(const sl_task_queue *queue)
{
    return ck_pr_load_32(&queue->length);
}

static void unlink_task(sl_task_queue *queue, sl_task *task)
{
    task->previous->next = task->next;
    task->next->previous = task->previous;
    task->previous = task->next = NULL;
    ck_pr_dec_32(&queue->length);
}

sl_task *sl_task_queue_pop(sl_task_queue *queue)
{
    if (sl_task_queue_length(queue) == 0) {
        return NULL;
    }
    sl_fuzz_pause();
    sl_mutex_lock(&queue->lock);
    sl_task *task = queue->sentinel.next == &queue->sentinel ? NULL : queue->sentinel.next;
    if (task != NULL) {
        unlink_task(queue, task);
    }
    sl_mutex_unlock(&queue->lock);
    return task;
}

bool sl_task_queue_remove(sl_task_queue *queue, sl_task *task)
{
    sl_fuzz_pause();
    sl_mutex_lock(&queue->lock);
    bool queued = task->next != NULL;
    if (queued) {
        unlink_task(queue, task);
    }
    sl_mutex_unlock(&queue->lock);
    return queued;
}

void sl_task_run(sl_task *task)
{
    sl_float_env own_env = sl_float_env_swap(&task->float_env);
    task->run(task->context);
    sl_float_env_swap(&own_env);
    sl_handoff_release(&task->unfinished);
    ck_pr_store_32(&task->unfinished, 0);
}

void sl_task_acquire_results(sl_task *task)
{
    SL_ASSERT(ck_pr_load_32(&task->unfinished) == 0);
    sl_handoff_acquire(&task->unfinished);
}
