/* Counting in blocks that several jobs reach at once, as under a crowd. A job sums its own changes
 * to each block, and adds the sum to the shared counters with atomics. */
#ifndef SL_FOG_COVERAGE_ATOMIC_COUNT_H
#define SL_FOG_COVERAGE_ATOMIC_COUNT_H

#include "fog/coverage/counters.h"

enum { SL_SUM_PLANES = 12, SL_CROWD_SUMS = 16 };

/* Signed, in two's complement. */
typedef struct sl_sum {
    uint32_t planes[SL_SUM_PLANES][SL_BLOCK_ROWS];
    sl_tile *tile;
    uint32_t block, changes;
} sl_sum;

/* Starts as all zero. */
typedef struct sl_crowd {
    sl_sum sums[SL_CROWD_SUMS];
} sl_crowd;

sightline_status sl_crowd_count(sl_crowd *crowd, const sl_block_delta *change, sl_memory *memory);

/* Adds whatever is still only summed. */
sightline_status sl_crowd_flush(sl_crowd *crowd, sl_memory *memory);

#endif
