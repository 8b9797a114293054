/* Counts in blocks that several jobs must update at once, as under a dense crowd of viewers. A job
 * sums its own deltas for each block, and adds the sum to the counters with compare-and-swap. Each
 * job owns one accumulator, usually on its stack. */
#ifndef SL_FOG_COVERAGE_ATOMIC_COUNT_H
#define SL_FOG_COVERAGE_ATOMIC_COUNT_H

#include "fog/coverage/counters.h"

enum { SL_SUM_PLANES = 12, SL_ACCUMULATOR_SUMS = 16 };

/* Holds the sum of some deltas to one block, bit-sliced and in two's complement. */
typedef struct sl_block_sum {
    uint32_t planes[SL_SUM_PLANES][SL_BLOCK_ROWS];
    sl_tile *tile;
    uint32_t block, delta_count;
} sl_block_sum;

/* An accumulator is a direct-mapped cache of sums. A zeroed accumulator is empty. */
typedef struct sl_atomic_accumulator {
    sl_block_sum sums[SL_ACCUMULATOR_SUMS];
} sl_atomic_accumulator;

/* Adds a delta to its block's sum. A sum that is full or evicted goes to the counters first. */
sightline_status sl_accumulator_add(sl_atomic_accumulator *accumulator, const sl_block_delta *delta,
                                    sl_memory *memory);

/* Adds every sum to the counters, and empties the accumulator. */
sightline_status sl_accumulator_flush(sl_atomic_accumulator *accumulator, sl_memory *memory);

#endif
