/* The types that the files of the look phase have in common. stamp.h describes the phase. */
#ifndef SL_FOG_COVERAGE_STAMP_CTX_H
#define SL_FOG_COVERAGE_STAMP_CTX_H

#include "fog/coverage/kernels.h"

/* Points at the data that the phase works on. It owns none of it. */
typedef struct sl_stamp_ctx {
    sl_footprints *store;
    sl_dirty_footprints *dirty;
    sl_counters *counters;
    const sl_fog_kernels *kernels;
} sl_stamp_ctx;

/* All three modes give the same coverage. */
typedef enum sl_stamp_mode {
    SL_COUNT_CHANGES, /* The step counts the difference that each dirty footprint makes. */
    SL_COUNT_ALL,     /* The step leaves redraw mode, and counts every footprint from zero. */
    SL_REDRAW_ALL     /* The step ORs every footprint into empty tiles. */
} sl_stamp_mode;

/* A worker owns the tiles of a range of bins. In this loop, no other worker writes the counters of
 * those tiles, so the owner needs no atomics. */
typedef struct sl_owned_bins {
    uint32_t first, count;
} sl_owned_bins;

static inline bool sl_owns_tile(sl_owned_bins owned, const sl_stamp_ctx *ctx, uint32_t coalition,
                                uint32_t tile_column, uint32_t tile_row)
{
    return sl_bin_of(&ctx->dirty->bins, coalition, tile_column, tile_row) - owned.first <
           owned.count;
}

#endif
