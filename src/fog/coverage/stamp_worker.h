/* One worker's part of the look phase. For each batch of footprints, the worker computes them,
 * counts or redraws them, and stores them. The stamper owns the workers, and each worker owns its
 * scratch memory. */
#ifndef SL_FOG_COVERAGE_STAMP_WORKER_H
#define SL_FOG_COVERAGE_STAMP_WORKER_H

#include "fog/coverage/count.h"
#include "fog/coverage/redraw.h"
#include "footprints/builder.h"

typedef struct sl_stamp_worker {
    alignas(SL_CACHE_LINE) sl_stamp_ctx ctx;
    sl_stamp_mode mode;
    sl_owned_bins owned;
    sl_count_batch count_batch;
    sl_canvas canvas;
    sl_footprint_builder builder;
} sl_stamp_worker;

/* Prepares the worker for a step, as the only worker and the owner of every tile. It allocates for
 * all modes, so that rolling back by a redraw needs no more. */
sightline_status sl_stamp_worker_prepare(sl_stamp_worker *worker, const sl_stamp_ctx *ctx,
                                         sl_stamp_mode mode);
void sl_stamp_worker_destroy(sl_stamp_worker *worker, sl_memory *memory);

/* Stamps a range of the sorted footprints, and prefetches for those up to `prefetch_end`. */
sightline_status sl_stamp_worker_run(sl_stamp_worker *worker, sl_range range,
                                     uint32_t prefetch_end);

/* Writes out what the worker has buffered. Call it before `owned` changes or the job ends. */
sightline_status sl_stamp_worker_flush(sl_stamp_worker *worker);

#endif
