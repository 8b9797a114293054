/* Splits a batch of queries into jobs. Each asker has its own part of the output. */
#include "query/batch.h"

#include "query/list.h"
#include "query/nearest.h"

enum { ASKERS_PER_JOB = 40 };

static size_t run_one(const sl_query_batch *batch, size_t asker)
{
    uint32_t slot = sl_handle_slot(batch->askers[asker].bits);
    /* With a capacity of 0 the output may be NULL, and C does not allow adding even 0 to NULL. */
    size_t first = asker * batch->capacity;
    if (batch->nearest) {
        return sl_query_nearest(&batch->query, slot, batch->eyes,
                                first ? batch->targets + first : batch->targets, batch->capacity);
    }
    return sl_query_list_pairs(&batch->query, slot, batch->direction,
                               first ? batch->actors + first : batch->actors, batch->capacity);
}

static sightline_status query_job(void *context, sl_job job)
{
    const sl_query_batch *batch = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        batch->counts[i] = run_one(batch, i);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_query_batch_run(sl_query_batch *batch, sightline_pool *pool)
{
    SL_ASSERT(batch->asker_count <= UINT32_MAX);
    /* The batch has a dispatcher of its own, since other threads may be running batches too. */
    sl_dispatcher dispatcher = sl_dispatcher_for(pool);
    uint32_t count = (uint32_t)batch->asker_count;
    return sl_parallel_for(&dispatcher, count,
                           sl_grain_for(&dispatcher, count, count, ASKERS_PER_JOB), query_job,
                           batch);
}
