/* Computes, stamps and stores footprints, one batch at a time. */
#include "fog/coverage/stamp_worker.h"

/* The worker prefetches for the viewers that are this many places ahead in the sorted list. */
enum { PREFETCH_DISTANCE = 24 };

/* A whole batch is computed before it is stamped. That gives the prefetches of the stored bits and
 * of the counters time to finish. The prefetches are spread over the batch, because a processor
 * drops many of those that come in a burst. */
typedef struct footprint_batch {
    sl_footprint computed[SL_FOOTPRINT_BATCH];
    sl_footprint *stored[SL_FOOTPRINT_BATCH]; /* These receive the computed ones. */
    size_t count;
} footprint_batch;

sightline_status sl_stamp_worker_prepare(sl_stamp_worker *worker, const sl_stamp_ctx *ctx,
                                         sl_stamp_mode mode)
{
    sl_memory *memory = ctx->counters->memory;
    worker->ctx = *ctx;
    worker->mode = mode;
    worker->owned = (sl_owned_bins){0, ctx->dirty->bins.count};
    worker->count_batch.deferred = NULL;
    SL_TRY(sl_builder_prepare(&worker->builder, ctx->store));
    SL_TRY(sl_count_batch_prepare(&worker->count_batch, memory, worker->builder.max_side));
    return sl_canvas_prepare(&worker->canvas, memory, worker->builder.max_side);
}

void sl_stamp_worker_destroy(sl_stamp_worker *worker, sl_memory *memory)
{
    sl_builder_destroy(&worker->builder, memory);
    sl_count_batch_destroy(&worker->count_batch, memory);
    sl_canvas_destroy(&worker->canvas, memory);
}

sightline_status sl_stamp_worker_flush(sl_stamp_worker *worker)
{
    return worker->mode == SL_REDRAW_ALL
               ? sl_canvas_flush(&worker->canvas, &worker->ctx, worker->owned)
               : sl_count_batch_flush(&worker->count_batch, &worker->ctx, worker->owned);
}

/* An sl_footprint may lie across two cache lines, so its last member is prefetched too. */
SL_PREFETCHER prefetch_viewer(const sl_footprints *store, uint32_t slot)
{
    SL_PREFETCH(&store->actors->next.hot[slot]);
    SL_PREFETCH(&store->actors->next.cell[slot]);
    SL_PREFETCH_FOR_WRITE(&store->by_slot[slot]);
    SL_PREFETCH_FOR_WRITE(&store->by_slot[slot].room);
    if (store->keeps_previous) {
        SL_PREFETCH(&store->previous[slot]);
        SL_PREFETCH(&store->previous[slot].room);
    }
}

/* Fills the batch from the start of the range, as far as the builder has room. A footprint that is
 * not dirty is taken from the store. */
static sightline_status compute_batch(sl_stamp_worker *worker, sl_range range,
                                      uint32_t prefetch_end, footprint_batch *batch)
{
    const sl_footprints *store = worker->ctx.store;
    const uint64_t *dirty_slots = worker->ctx.dirty->slots;
    const uint32_t *slots = &worker->ctx.dirty->sorted[range.begin];
    const size_t max_count = sl_min_u32(range.end - range.begin, SL_FOOTPRINT_BATCH);
    const size_t readable = prefetch_end - range.begin;
    const sl_footprint *last_frame = store->keeps_previous ? store->previous : store->by_slot;
    sl_footprint_builder *builder = &worker->builder;
    sl_builder_start_batch(builder);
    size_t i = 0;
    for (; i < max_count && sl_builder_has_room(builder); i++) {
        if (i + PREFETCH_DISTANCE < readable) {
            prefetch_viewer(store, slots[i + PREFETCH_DISTANCE]);
        }
        const sl_footprint *before = &last_frame[slots[i]];
        sl_footprint *stored = batch->stored[i] = &store->by_slot[slots[i]];
        if (stored->disc == 0) {
            sl_footprint_prefetch(stored);
        }
        if (before != stored && before->disc == 0) {
            sl_footprint_prefetch(before);
        }
        if (sl_bitset_has(dirty_slots, slots[i])) {
            sl_builder_compute(builder, store, &store->actors->next, slots[i], before,
                               &batch->computed[i]);
        } else {
            SL_ASSERT(worker->mode != SL_COUNT_CHANGES);
            batch->computed[i] = *stored;
        }
        if (worker->mode != SL_REDRAW_ALL) {
            SL_TRY(sl_count_footprint(&worker->count_batch, &worker->ctx, worker->owned,
                                      worker->mode == SL_COUNT_CHANGES ? before : NULL,
                                      &batch->computed[i]));
        }
    }
    batch->count = i;
    return SIGHTLINE_OK;
}

static sightline_status stamp_batch(sl_stamp_worker *worker, const footprint_batch *batch)
{
    return worker->mode == SL_REDRAW_ALL
               ? sl_canvas_draw(&worker->canvas, &worker->ctx, worker->owned, batch->computed,
                                batch->count)
               : sl_count_short_moves(&worker->count_batch, &worker->ctx);
}

sightline_status sl_stamp_worker_run(sl_stamp_worker *worker, sl_range range, uint32_t prefetch_end)
{
    SL_ASSERT(range.end <= prefetch_end && prefetch_end <= worker->ctx.dirty->sorted_count);
    footprint_batch batch;
    for (; range.begin < range.end; range.begin += (uint32_t)batch.count) {
        SL_TRY(compute_batch(worker, range, prefetch_end, &batch));
        SL_TRY(stamp_batch(worker, &batch));
        for (size_t i = 0; i < batch.count; i++) {
            sl_footprint_assign(batch.stored[i], &batch.computed[i]);
        }
    }
    return SIGHTLINE_OK;
}
