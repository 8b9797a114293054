/* Computes, stamps and stores footprints, one batch at a time. */
#include "fog/coverage/stamp_worker.h"

/* The worker prefetches for the viewers that are this many places ahead in the sorted list. */
enum { HOT_PREFETCH_DISTANCE = 24, STATE_PREFETCH_DISTANCE = 6 };

/* A whole batch is computed before any of it is stamped. That gives the prefetches of the stored
 * bits time to finish. */
typedef struct footprint_batch {
    sl_footprint computed[SL_FOOTPRINT_BATCH];
    sl_footprint *stored[SL_FOOTPRINT_BATCH];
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

SL_PREFETCHER prefetch_bits(const sl_footprint *footprint)
{
    enum { MAX_BYTES = 16 * SL_CACHE_LINE };
    const char *bytes = (const char *)footprint->words;
    size_t size = sl_min_u32(footprint->room, MAX_BYTES);
    for (size_t at = 0; at < size; at += SL_CACHE_LINE) {
        SL_PREFETCH_FOR_WRITE(bytes + at);
    }
    if (size > 0) {
        SL_PREFETCH_FOR_WRITE(bytes + size - 1);
    }
}

/* Returns whether the hot record is enough to compute the actor's footprint in that column. */
static bool can_use_hot_record(const sl_actor_hot *hot, uint32_t column)
{
    return column == 0 && (hot->flags & SL_HOT_FAST_VIEWER) != 0;
}

/* The hot record is fetched first, and later tells whether the full state is needed. An
 * sl_footprint may lie across two cache lines, so its last member is prefetched too. */
SL_PREFETCHER prefetch_viewers(const sl_actors *actors, const sl_footprint *footprints,
                               const uint32_t *slots, uint32_t column)
{
    uint32_t far_slot = slots[HOT_PREFETCH_DISTANCE];
    uint32_t near_slot = slots[STATE_PREFETCH_DISTANCE];
    SL_PREFETCH(&actors->hot[far_slot]);
    SL_PREFETCH_FOR_WRITE(&footprints[far_slot]);
    SL_PREFETCH_FOR_WRITE(&footprints[far_slot].room);
    if (!can_use_hot_record(&actors->hot[near_slot], column)) {
        SL_PREFETCH(&actors->next[near_slot]);
    }
}

/* Fills the batch from the start of the range, as far as the builder has room. A footprint that is
 * not dirty is taken from the store. */
static void compute_batch(sl_stamp_worker *worker, sl_range range, uint32_t prefetch_end,
                          uint32_t column, footprint_batch *batch)
{
    const sl_footprints *store = worker->ctx.store;
    const sl_actors *actors = store->actors;
    const uint64_t *dirty_slots = worker->ctx.dirty->slots;
    const uint32_t *slots = &worker->ctx.dirty->sorted[range.begin];
    const size_t max_count = sl_min_u32(range.end - range.begin, SL_FOOTPRINT_BATCH);
    const size_t readable = prefetch_end - range.begin;
    sl_footprint *footprints = store->columns[column];
    sl_footprint_builder *builder = &worker->builder;
    sl_builder_start_batch(builder);
    size_t i = 0;
    for (; i < max_count && sl_builder_has_room(builder); i++) {
        if (i + HOT_PREFETCH_DISTANCE < readable) {
            prefetch_viewers(actors, footprints, &slots[i], column);
        }
        const sl_actor_hot *hot = &actors->hot[slots[i]];
        sl_footprint *stored = &footprints[slots[i]];
        batch->stored[i] = stored;
        if (stored->disc == 0) {
            prefetch_bits(stored);
        }
        if (!sl_bitset_has(dirty_slots, slots[i])) {
            SL_ASSERT(worker->mode != SL_COUNT_CHANGES);
            batch->computed[i] = *stored;
        } else if (can_use_hot_record(hot, column)) {
            sl_viewer viewer = sl_viewer_of_hot(hot);
            sl_builder_add(builder, store, sl_hot_team(hot), SIGHTLINE_SENSE_SIGHT, &viewer, stored,
                           &batch->computed[i]);
        } else {
            sl_builder_compute(builder, store, actors->next, slots[i], column, stored,
                               &batch->computed[i]);
        }
    }
    batch->count = i;
}

static sightline_status stamp_batch(sl_stamp_worker *worker, const footprint_batch *batch)
{
    if (worker->mode == SL_REDRAW_ALL) {
        return sl_canvas_draw(&worker->canvas, &worker->ctx, worker->owned, batch->computed,
                              batch->count);
    }
    return sl_count_footprints(&worker->count_batch, &worker->ctx, worker->owned,
                               worker->mode == SL_COUNT_CHANGES ? batch->stored : NULL,
                               batch->computed, batch->count);
}

static sightline_status store_batch(sl_footprints *store, const footprint_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        SL_TRY(sl_footprints_store(store, batch->stored[i], &batch->computed[i]));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_stamp_worker_run(sl_stamp_worker *worker, sl_range range, uint32_t prefetch_end)
{
    SL_ASSERT(range.end <= prefetch_end && prefetch_end <= worker->ctx.dirty->sorted_count);
    sl_footprints *store = worker->ctx.store;
    for (uint32_t columns = store->in_use.columns; columns != 0; columns &= columns - 1) {
        footprint_batch batch;
        for (sl_range rest = range; rest.begin < rest.end; rest.begin += (uint32_t)batch.count) {
            compute_batch(worker, rest, prefetch_end, sl_lowest_bit(columns), &batch);
            SL_TRY(stamp_batch(worker, &batch));
            SL_TRY(store_batch(store, &batch));
        }
    }
    return SIGHTLINE_OK;
}
