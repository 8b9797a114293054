/* The rules of sight for one viewer: its whole footprint, or one line. */
#ifndef SL_FOV_FOV_H
#define SL_FOV_FOV_H

#include "fov/footprint.h"
#include "terrain/terrain.h"

#include <sightline/world.h>

/* What all viewers of one sense in one world have in common. */
typedef struct sl_fov_params {
    sl_terrain *terrain;
    sightline_model model; /* never OF_WORLD */
    sightline_simd simd;   /* never AUTO */
    uint32_t coarseness;
    uint16_t tolerance, target_height;
} sl_fov_params;

/* In the cells of the sense's own grid. */
typedef struct sl_viewer {
    int32_t x, y;        /* within the grid */
    int32_t reach;       /* at least 0; INT32_MAX is allowed for a line */
    int32_t inner_reach; /* or SIGHTLINE_REACH_NONE */
    uint16_t eye, facing, cone;
    bool flying;
    bool blocks;         /* it is itself one of the blockers of each cell of `body` */
    sightline_rect body; /* read only if `blocks` */
} sl_viewer;

/* Builds what looking up to `radius` needs: shared tables, and the coarse grid. Call it on one
 * thread, before sl_fov_compute and after the frame's edits. It is cheap when there is nothing to do, and
 * what it built survives sl_terrain_roll_back. */
sightline_status sl_fov_prepare(const sl_fov_params *fov, int32_t radius);

/* Whether the terrain, as it is now, can hide nothing. After sl_fov_prepare. */
bool sl_fov_is_unobstructed(const sl_fov_params *fov);

/* The bytes of scratch for any radius up to this one, whatever the terrain comes to hold. */
size_t sl_fov_scratch_bytes(const sl_fov_params *fov, int32_t radius);

/* Writes the footprint to `words`, and may overwrite SL_FOV_PADDING_WORDS words after it. `scratch` is
 * aligned to a cache line, is this thread's own, was zero before its first use, and is used by
 * nothing else, though with any fov of the same world. */
enum { SL_FOV_PADDING_WORDS = 8 };
void sl_fov_compute(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch, uint32_t *words);

/* Whether one cell of the grid is in that footprint, by a single ray. Needs no preparation on
 * the finest grid. */
bool sl_fov_sees_cell(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x, int32_t y);

/* The same, with the cause. */
sightline_line sl_fov_explain(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x,
                               int32_t y);

#endif
