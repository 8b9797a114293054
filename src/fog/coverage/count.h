/* Adds the differences between old and new footprints to the counters. A worker updates the tiles
 * that it owns, and defers the deltas for all other tiles. Each worker has one sl_count_batch. */
#ifndef SL_FOG_COVERAGE_COUNT_H
#define SL_FOG_COVERAGE_COUNT_H

#include "fog/coverage/deferred.h"
#include "fog/coverage/stamp_ctx.h"

/* sl_count_footprints takes at most this many footprints. */
enum { SL_FOOTPRINT_BATCH = 16 };

/* Collects block deltas, so that the cache misses on their counters overlap. */
typedef struct sl_count_batch {
    sl_block_delta *deltas; /* The batch owns this array of deltas that are not counted yet. */
    size_t delta_count;
    sl_deferred_deltas *deferred; /* This is borrowed. It is NULL if there is only one worker. */
} sl_count_batch;

/* Empties the batch, and makes room for footprints up to that side. */
sightline_status sl_count_batch_prepare(sl_count_batch *batch, sl_memory *memory,
                                        uint32_t max_side);
void sl_count_batch_destroy(sl_count_batch *batch, sl_memory *memory);

/* Subtracts each `before[i]` from the counters and adds `after[i]`. If `before` is NULL, it only
 * adds. Some deltas may stay in the batch until it is flushed. */
sightline_status sl_count_footprints(sl_count_batch *batch, const sl_stamp_ctx *ctx,
                                     sl_owned_bins owned, const sl_footprint *const *before,
                                     const sl_footprint *after, size_t count);

/* Counts or defers every delta in the batch. */
sightline_status sl_count_batch_flush(sl_count_batch *batch, const sl_stamp_ctx *ctx,
                                      sl_owned_bins owned);

#endif
