/* What the jobs that stamp footprints work on, and which tiles one of them owns. */
#ifndef SL_FOG_COVERAGE_STAMP_CTX_H
#define SL_FOG_COVERAGE_STAMP_CTX_H

#include "fog/coverage/kernels.h"

typedef struct sl_site {
    sl_footprints *store;
    sl_dirty_footprints *stale;
    sl_counters *counters;
    const sl_fog_kernels *kernels;
    sl_diff_kernel *diff;
} sl_site;

/* A run of bins whose tiles no other job writes with plain stores in this round. */
typedef struct sl_claim {
    uint32_t first_bin, bins;
} sl_claim;

static inline bool sl_claim_has(sl_claim claim, const sl_site *site, uint32_t team,
                                uint32_t tile_column, uint32_t tile_row)
{
    return sl_bin_of(&site->stale->bins, team, tile_column, tile_row) - claim.first_bin <
           claim.bins;
}

#endif
