/* Resolves the dirty tiles: turns their counters into coverage, and tells the caller what changed.
 * One job handles all coalitions at a tile index, so it alone writes the coverage there. */
#ifndef SL_FOG_COVERAGE_RESOLVE_H
#define SL_FOG_COVERAGE_RESOLVE_H

#include "fog/coverage/kernels.h"

/* Describes how the coverage of one sense changed at one tile index. */
typedef struct sl_coverage_changes {
    uint32_t sense, tile_index;
    /* For each i below `coalition_count`, the coverage of `coalitions[i]` changed in
     * `coalition_patches[i]`. */
    uint32_t coalition_count;
    uint8_t coalitions[SL_MAX_COALITIONS];
    uint64_t coalition_patches[SL_MAX_COALITIONS];
    uint64_t patches; /* These patches changed for any coalition. */
    /* These cells of each patch changed for any coalition. They are filled in only with
     * `list_cells`. */
    uint64_t cells[SL_TILE_PATCHES];
} sl_coverage_changes;

typedef struct sl_resolve_ctx {
    sl_counters *counters;
    const sl_fog_kernels *kernels;
    bool redrawn; /* This step has redrawn all footprints, so every coalition's tile is resolved. */
    bool list_cells;
    /* This is called once for each dirty tile index of each sense, even if nothing changed there.
     * Several jobs call it at once, and it may read the sense's coverage at that tile index. */
    sightline_status (*on_tile)(void *context, const sl_coverage_changes *changes);
    void *context;
} sl_resolve_ctx;

/* Resolves every dirty tile, in parallel. */
sightline_status sl_coverage_resolve(sl_resolve_ctx *ctx, sl_dispatcher *dispatcher);

/* Restores the last frame's coverage from the tiles that sl_stamper_roll_back has redrawn. It
 * reports no changes, and allocates nothing. */
void sl_coverage_roll_back(sl_counters *counters, const sl_fog_kernels *kernels);

#endif
