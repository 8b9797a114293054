/* Adds the differences between old and new footprints to the counters. A worker updates the tiles
 * that it owns, and defers the deltas for all other tiles. Each worker has one sl_count_batch. */
#ifndef SL_FOG_COVERAGE_COUNT_H
#define SL_FOG_COVERAGE_COUNT_H

#include "fog/coverage/deferred.h"
#include "fog/coverage/stamp_ctx.h"

/* A batch takes at most this many footprints between two calls of sl_count_short_moves. */
enum { SL_FOOTPRINT_BATCH = 16 };

/* Collects changes, so that the cache misses on their counters overlap. */
typedef struct sl_count_batch {
    sl_block_delta *deltas; /* The batch owns this array of deltas that are not counted yet. */
    size_t delta_count;
    sl_short_move moves[SL_FOOTPRINT_BATCH]; /* These are not counted yet either. */
    size_t move_count;
    /* A footprint without a `before` is counted as a short move from one of these empty ones. */
    sl_footprint blanks[SL_FOOTPRINT_BATCH];
    sl_deferred_deltas *deferred; /* This is borrowed. It is NULL if there is only one worker. */
} sl_count_batch;

/* Empties the batch, and makes room for footprints up to that side. */
sightline_status sl_count_batch_prepare(sl_count_batch *batch, sl_memory *memory,
                                        uint32_t max_side);
void sl_count_batch_destroy(sl_count_batch *batch, sl_memory *memory);

/* Subtracts `before`, unless it is NULL, from the counters, and adds `after`. The change may wait
 * in the batch. Both footprints must stay as they are until sl_count_short_moves has run. */
sightline_status sl_count_footprint(sl_count_batch *batch, const sl_stamp_ctx *ctx,
                                    sl_owned_bins owned, const sl_footprint *before,
                                    const sl_footprint *after);

/* Counts the short moves that wait in the batch. */
sightline_status sl_count_short_moves(sl_count_batch *batch, const sl_stamp_ctx *ctx);

/* Counts or defers every delta in the batch. */
sightline_status sl_count_batch_flush(sl_count_batch *batch, const sl_stamp_ctx *ctx,
                                      sl_owned_bins owned);

#endif
