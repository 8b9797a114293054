/* The look phase of a step: computes the dirty footprints and stamps them, that is, brings the
 * counters up to date with them. The fog owns the stamper, which owns the workers' scratch memory.
 *
 * No counter is ever under a lock. The sorted bins are cut into partitions, and a counter is
 * updated in one of three ways:
 *
 * 1. The first worker to claim a partition owns its tiles, and writes them directly (count.h).
 * 2. A worker defers its deltas for all other tiles to a later loop (deferred.h).
 * 3. That loop uses atomics for blocks that have too many deltas for one job (atomic_count.h).
 *
 * A worker that finds no partition left to claim takes footprints from an unfinished one, and owns
 * no tile. So no worker waits, and a battle in one corner splits as well as a whole map does. */
#ifndef SL_FOG_COVERAGE_STAMP_H
#define SL_FOG_COVERAGE_STAMP_H

#include "fog/coverage/stamp_worker.h"

typedef struct sl_partition sl_partition;

typedef struct sl_stamper {
    sl_stamp_ctx ctx;
    sl_stamp_worker *workers;
    sl_deferred_deltas *deferred; /* Each worker has one list. */
    uint32_t worker_capacity;
    sl_partition *partitions;
    sl_redraw_strategy strategy;
    /* This is set once the step may have changed a footprint or a counter. The fog clears it when
     * the step is published or rolled back. */
    bool stamped;
} sl_stamper;

void sl_stamper_destroy(sl_stamper *stamper);

/* Frees the workers' scratch memory, except what one worker needs for the last frame. */
void sl_stamper_trim(sl_stamper *stamper);

/* Runs the phase. `job_size` is the world's option of that name. */
sightline_status sl_stamper_run(sl_stamper *stamper, sl_dispatcher *dispatcher, uint32_t job_size);

/* Restores the last frame's footprints after a failed step, and redraws them all. The terrain and
 * the coalitions must be rolled back already. It needs no memory that the last frame did not
 * have, so it cannot fail. */
void sl_stamper_roll_back(sl_stamper *stamper, sl_dispatcher *dispatcher);

#endif
