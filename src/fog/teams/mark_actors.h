/* Marks the actors that stand in cells whose coverage has changed, so that the step evaluates their
 * visibility again. It finds them through the spatial grids, and owns no memory. */
#ifndef SL_FOG_TEAMS_MARK_ACTORS_H
#define SL_FOG_TEAMS_MARK_ACTORS_H

#include "fog/coverage/resolve.h"
#include "spatial/spatial_grid.h"

typedef struct sl_mark_ctx {
    uint64_t *marked; /* The actors' slots are added to this bitset, atomically. */
    const sl_actors *actors;
    const sl_spatial_grid *spatial_grid, *large_spatial_grid;
} sl_mark_ctx;

/* Marks the actors in `changes->cells`. `grid` and `sense` are those of `changes->sense`. Any
 * number of jobs may call this at once. */
void sl_mark_actors(const sl_mark_ctx *ctx, const sl_sense_grid *grid, const sightline_sense *sense,
                    const sl_coverage_changes *changes);

#endif
