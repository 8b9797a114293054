/* Sorts the deferred block deltas into shards, and counts the shards in parallel. */
#include "fog/coverage/deferred.h"

#include "fog/coverage/atomic_count.h"

enum { DELTAS_PER_JOB = 500, DELTAS_PER_BATCH = 32 };

/* A shard is contended if it has at least this many deltas, and more than one worker's part of the
 * total. One job would take too long over it, so several jobs count it with atomics. */
enum { MIN_CONTENDED_DELTAS = 256 };

void sl_deferred_destroy(sl_deferred_deltas *list, sl_memory *memory)
{
    sl_release(memory, list->deltas);
    sl_release(memory, (void *)list->sorted);
}

sightline_status sl_deferred_reserve(sl_deferred_deltas *list, sl_memory *memory, size_t count)
{
    if (list->count + count > list->capacity) {
        size_t capacity = 2 * (list->count + count);
        SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, capacity, sizeof(sl_block_delta),
                             &list->deltas));
        SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, capacity, sizeof(void *), &list->sorted));
        list->capacity = (uint32_t)capacity;
    }
    return SIGHTLINE_OK;
}

/* All deltas for one block get the same shard, and neighbouring blocks get different shards. */
static uint32_t shard_of(const sl_block_delta *delta)
{
    return (delta->row + delta->column * 8U + delta->counters_id * 37U) % SL_DEFERRED_SHARDS;
}

void sl_deferred_sort(sl_deferred_deltas *list)
{
    uint32_t cursors[SL_DEFERRED_SHARDS] = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        cursors[shard_of(&list->deltas[i])]++;
    }
    for (uint32_t shard = 0; shard < SL_DEFERRED_SHARDS; shard++) {
        list->shard_starts[shard + 1] = list->shard_starts[shard] + cursors[shard];
        cursors[shard] = list->shard_starts[shard];
    }
    for (uint32_t i = 0; i < list->count; i++) {
        list->sorted[cursors[shard_of(&list->deltas[i])]++] = &list->deltas[i];
    }
}

typedef struct flush_ctx {
    const sl_deferred_deltas *lists;
    uint32_t list_count;
    const sl_counters *counters;
    const sl_fog_kernels *kernels;
    uint64_t contended_shards; /* This mask has a bit for each shard. */
} flush_ctx;

/* Counts one list's deltas in a shard that no other job touches. */
static sightline_status count_shard(const flush_ctx *ctx, const sl_deferred_deltas *list,
                                    uint32_t shard)
{
    uint32_t end = list->shard_starts[shard + 1];
    for (uint32_t at = list->shard_starts[shard]; at < end; at += DELTAS_PER_BATCH) {
        const sl_block_delta *const *deltas = &list->sorted[at];
        uint32_t count = sl_min_u32(DELTAS_PER_BATCH, end - at);
        for (uint32_t i = 0; i < count; i++) {
            SL_PREFETCH(deltas[i]->cells);
            SL_PREFETCH_FOR_WRITE(deltas[i]->tile->lowest.planes[sl_delta_block(deltas[i])]);
        }
        SL_TRY(ctx->kernels->count(deltas, count, ctx->counters->memory));
        for (uint32_t i = 0; i < count; i++) {
            sl_counters_mark_dirty(ctx->counters, deltas[i]);
        }
    }
    return SIGHTLINE_OK;
}

/* Each job counts one list's deltas in all the contended shards. */
static sightline_status count_contended_job(void *context, sl_job job)
{
    const flush_ctx *ctx = context;
    const sl_deferred_deltas *list = &ctx->lists[job.index];
    sl_atomic_accumulator accumulator = {0};
    for (uint64_t shards = ctx->contended_shards; shards != 0; shards &= shards - 1) {
        uint32_t shard = sl_lowest_bit(shards);
        for (uint32_t at = list->shard_starts[shard]; at < list->shard_starts[shard + 1]; at++) {
            sl_counters_mark_dirty(ctx->counters, list->sorted[at]);
            SL_TRY(sl_accumulator_add(&accumulator, list->sorted[at], ctx->counters->memory));
        }
    }
    return sl_accumulator_flush(&accumulator, ctx->counters->memory);
}

static sightline_status count_shards_job(void *context, sl_job job)
{
    const flush_ctx *ctx = context;
    for (uint32_t shard = job.range.begin; shard < job.range.end; shard++) {
        for (uint32_t i = 0; (ctx->contended_shards & sl_bit(shard)) == 0 && i < ctx->list_count;
             i++) {
            SL_TRY(count_shard(ctx, &ctx->lists[i], shard));
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_deferred_flush(sl_deferred_deltas *lists, uint32_t list_count,
                                   const sl_counters *counters, const sl_fog_kernels *kernels,
                                   sl_dispatcher *dispatcher)
{
    uint64_t total = 0;
    uint64_t shard_sizes[SL_DEFERRED_SHARDS] = {0};
    for (uint32_t i = 0; i < list_count; i++) {
        SL_ASSERT(lists[i].shard_starts[SL_DEFERRED_SHARDS] == lists[i].count);
        total += lists[i].count;
        for (uint32_t shard = 0; shard < SL_DEFERRED_SHARDS; shard++) {
            shard_sizes[shard] += lists[i].shard_starts[shard + 1] - lists[i].shard_starts[shard];
        }
        lists[i].count = 0;
    }
    if (total == 0) {
        return SIGHTLINE_OK;
    }
    flush_ctx ctx = {lists, list_count, counters, kernels, 0};
    uint32_t worker_count = sl_workers_for(dispatcher, total, DELTAS_PER_JOB);
    for (uint32_t shard = 0; shard < SL_DEFERRED_SHARDS; shard++) {
        if (shard_sizes[shard] >= MIN_CONTENDED_DELTAS &&
            shard_sizes[shard] * worker_count > total) {
            ctx.contended_shards |= sl_bit(shard);
        }
    }
    SL_TRY(sl_parallel_for(dispatcher, "count contended changes",
                           ctx.contended_shards ? list_count : 0, 1, count_contended_job, &ctx));
    return sl_parallel_for(dispatcher, "count deferred changes", SL_DEFERRED_SHARDS,
                           sl_grain_for(dispatcher, SL_DEFERRED_SHARDS, total, DELTAS_PER_JOB),
                           count_shards_job, &ctx);
}
