/* The rules of sight for one viewer: its whole footprint, or one line. */
#ifndef SL_SIGHT_LOOK_H
#define SL_SIGHT_LOOK_H

#include "sight/footprint.h"
#include "sight/terrain.h"

#include <sightline/world.h>

/* What all viewers of one sense in one world have in common. */
typedef struct sl_optics {
    sl_terrain *terrain;
    sightline_model model; /* never OF_WORLD */
    sightline_simd simd;   /* never AUTO */
    uint32_t coarseness;
    uint16_t tolerance, target_height;
} sl_optics;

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
 * thread, before sl_look and after the frame's edits. It is cheap when there is nothing to do, and
 * what it built survives sl_terrain_undo. */
sightline_status sl_look_prepare(const sl_optics *optics, int32_t radius);

/* Whether the terrain, as it is now, can hide nothing. After sl_look_prepare. */
bool sl_look_is_unobstructed(const sl_optics *optics);

/* The bytes of scratch for any radius up to this one, whatever the terrain comes to hold. */
size_t sl_look_scratch_size(const sl_optics *optics, int32_t radius);

/* Writes the footprint to `words`, and may overwrite SL_LOOK_SLACK words after it. `scratch` is
 * aligned to a cache line, is this thread's own, was zero before its first use, and is used by
 * nothing else, though with any optics of the same world. */
enum { SL_LOOK_SLACK = 8 };
void sl_look(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words);

/* Whether one cell of the grid is in that footprint, by a single ray. Needs no preparation on
 * the finest grid. */
bool sl_look_at(const sl_optics *optics, const sl_viewer *viewer, int32_t x, int32_t y);

/* The same, with the cause. */
sightline_line sl_look_explain(const sl_optics *optics, const sl_viewer *viewer, int32_t x,
                               int32_t y);

#endif
