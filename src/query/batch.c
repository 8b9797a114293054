/* Validates a batch of askers, and runs a batch of list queries on the pool. */
#include "query/batch.h"

#include "base/real.h"
#include "platform/atomic.h"
#include "query/list.h"

enum { LISTS_PER_JOB = 40, CHECKS_PER_JOB = 4000 };

static void run_loop(const sl_batch *batch, const char *name, uint32_t per_job,
                     sl_job_function *run, void *context)
{
    /* The batch has a dispatcher of its own, since other threads may be running batches too. */
    sl_dispatcher dispatcher = sl_dispatcher_for(batch->pool);
    SL_ASSERT(batch->count <= UINT32_MAX);
    uint32_t count = (uint32_t)batch->count;
    (void)sl_parallel_for(&dispatcher, name, count,
                          sl_grain_for(&dispatcher, count, count, per_job), run, context);
}

typedef struct check_ctx {
    const sl_batch *batch;
    const sl_actors *actors;
    uint32_t invalid; /* This flag is relaxed, because the join of the parallel-for orders it. */
} check_ctx;

static sightline_status check_job(void *context, sl_job job)
{
    check_ctx *ctx = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sightline_asker asker = sl_batch_asker(ctx->batch, i);
        if (!sl_actors_has(ctx->actors, asker.actor) || sl_is_nan(asker.range) || asker.range < 0) {
            ck_pr_store_32(&ctx->invalid, 1);
            break;
        }
    }
    return SIGHTLINE_OK;
}

bool sl_batch_is_valid(const sl_batch *batch, const sl_actors *actors)
{
    check_ctx ctx = {batch, actors, 0};
    run_loop(batch, "check askers", CHECKS_PER_JOB, check_job, &ctx);
    return ctx.invalid == 0;
}

typedef struct list_ctx {
    const sl_batch *batch;
    const sl_query *query;
    sl_direction direction;
    sightline_actor *results;
    size_t capacity;
} list_ctx;

static sightline_status list_job(void *context, sl_job job)
{
    const list_ctx *ctx = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        /* With a capacity of 0 the output may be NULL, and C forbids adding even 0 to NULL. */
        sightline_actor *results = ctx->capacity > 0 ? &ctx->results[i * ctx->capacity] : NULL;
        ctx->batch->counts[i] =
            sl_query_list_pairs(ctx->query, sl_handle_slot(ctx->batch->handles[i].bits),
                                ctx->direction, results, ctx->capacity);
    }
    return SIGHTLINE_OK;
}

void sl_batch_list_pairs(const sl_batch *batch, const sl_query *query, sl_direction direction,
                         sightline_actor *results, size_t capacity)
{
    run_loop(batch, "list pairs", LISTS_PER_JOB, list_job,
             &(list_ctx){batch, query, direction, results, capacity});
}
