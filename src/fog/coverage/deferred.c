#include "fog/coverage/deferred.h"

#include "fog/coverage/atomic_count.h"

/* A route with more than one thread's share, and at least this many changes, is crowded. */
enum { CHANGES_PER_JOB = 2000, LEAST_CROWD = 256, BATCH = 32 };

void sl_mailbox_destroy(sl_mailbox *mailbox, sl_memory *memory)
{
    sl_release(memory, mailbox->changes);
    sl_release(memory, (void *)mailbox->sorted);
}

sightline_status sl_mailbox_reserve(sl_mailbox *mailbox, sl_memory *memory, size_t count)
{
    if (mailbox->count + count > mailbox->capacity) {
        size_t capacity = 2 * (mailbox->count + count);
        SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, capacity, sizeof(sl_block_delta),
                             &mailbox->changes));
        SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, capacity, sizeof(void *), &mailbox->sorted));
        mailbox->capacity = (uint32_t)capacity;
    }
    return SIGHTLINE_OK;
}

static uint32_t route_of(const sl_block_delta *change)
{
    return (change->row + change->column * 8U + change->team_sense * 37U) % SL_MAIL_ROUTES;
}

void sl_mailbox_sort(sl_mailbox *mailbox)
{
    uint32_t cursors[SL_MAIL_ROUTES] = {0};
    for (uint32_t i = 0; i < mailbox->count; i++) {
        cursors[route_of(&mailbox->changes[i])]++;
    }
    for (uint32_t route = 0; route < SL_MAIL_ROUTES; route++) {
        mailbox->starts[route + 1] = mailbox->starts[route] + cursors[route];
        cursors[route] = mailbox->starts[route];
    }
    for (uint32_t i = 0; i < mailbox->count; i++) {
        mailbox->sorted[cursors[route_of(&mailbox->changes[i])]++] = &mailbox->changes[i];
    }
}

typedef struct delivery {
    const sl_mailbox *mailboxes;
    uint32_t mailbox_count;
    const sl_counters *counters;
    const sl_fog_kernels *kernels;
    uint64_t crowded; /* a bit for each route */
} delivery;

static sightline_status deliver_alone(const delivery *work, const sl_mailbox *mailbox,
                                      uint32_t route)
{
    uint32_t end = mailbox->starts[route + 1];
    for (uint32_t at = mailbox->starts[route]; at < end; at += BATCH) {
        const sl_block_delta *const *changes = &mailbox->sorted[at];
        uint32_t count = sl_min_u32(BATCH, end - at);
        for (uint32_t i = 0; i < count; i++) {
            SL_PREFETCH(changes[i]->cells);
            SL_PREFETCH_FOR_WRITE(changes[i]->tile->lowest.planes[sl_change_block(changes[i])]);
        }
        SL_TRY(work->kernels->count(changes, count, work->counters->memory));
        for (uint32_t i = 0; i < count; i++) {
            sl_counters_touch(work->counters, changes[i]);
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status deliver_crowded(const delivery *work, const sl_mailbox *mailbox)
{
    sl_crowd crowd = {0};
    for (uint64_t routes = work->crowded; routes != 0; routes &= routes - 1) {
        uint32_t route = sl_lowest_bit(routes);
        for (uint32_t at = mailbox->starts[route]; at < mailbox->starts[route + 1]; at++) {
            sl_counters_touch(work->counters, mailbox->sorted[at]);
            SL_TRY(sl_crowd_count(&crowd, mailbox->sorted[at], work->counters->memory));
        }
    }
    return sl_crowd_flush(&crowd, work->counters->memory);
}

static sightline_status deliver_crowded_job(void *context, sl_job job)
{
    const delivery *work = context;
    return deliver_crowded(work, &work->mailboxes[job.index]);
}

static sightline_status deliver_job(void *context, sl_job job)
{
    const delivery *work = context;
    for (uint32_t route = job.range.begin; route < job.range.end; route++) {
        for (uint32_t i = 0; (work->crowded & sl_bit(route)) == 0 && i < work->mailbox_count; i++) {
            SL_TRY(deliver_alone(work, &work->mailboxes[i], route));
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_mail_deliver(sl_mailbox *mailboxes, uint32_t count, const sl_counters *counters,
                                 const sl_fog_kernels *kernels, sl_dispatcher *dispatcher)
{
    uint64_t total = 0;
    uint64_t loads[SL_MAIL_ROUTES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        total += mailboxes[i].count;
        for (uint32_t route = 0; route < SL_MAIL_ROUTES; route++) {
            loads[route] += mailboxes[i].starts[route + 1] - mailboxes[i].starts[route];
        }
        mailboxes[i].count = 0;
    }
    if (total == 0) {
        return SIGHTLINE_OK;
    }
    delivery work = {mailboxes, count, counters, kernels, 0};
    uint32_t width = sl_workers_for(dispatcher, total, CHANGES_PER_JOB);
    for (uint32_t route = 0; route < SL_MAIL_ROUTES; route++) {
        if (loads[route] >= LEAST_CROWD && loads[route] * width > total) {
            work.crowded |= sl_bit(route);
        }
    }
    SL_TRY(sl_parallel_for(dispatcher, work.crowded ? count : 0, 1, deliver_crowded_job, &work));
    return sl_parallel_for(dispatcher, SL_MAIL_ROUTES,
                           sl_grain_for(dispatcher, SL_MAIL_ROUTES, total, CHANGES_PER_JOB),
                           deliver_job, &work);
}
