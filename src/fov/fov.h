/* Field of view: what one viewer sees of a terrain, either as a whole footprint or for a single
 * cell.
 *
 * sight_rules.c is the reference for the rules in docs/rules.md. sl_fov_compute and
 * sl_fov_sees_cell are fast paths that give the same answers. This module keeps no state: the map
 * owns the lookup tables, and the caller owns the scratch and the output. Only sl_fov_prepare
 * changes the terrain, so any number of threads may call the other functions at once. */
#ifndef SL_FOV_FOV_H
#define SL_FOV_FOV_H

#include "fov/footprint.h"
#include "terrain/terrain.h"

#include <sightline/world.h>

/* These parameters are common to all viewers of one sense in one world. */
typedef struct sl_fov_params {
    sl_terrain *terrain;
    sightline_model model;  /* The model is never SIGHTLINE_MODEL_OF_WORLD. */
    sightline_simd simd;    /* The instruction set is never SIGHTLINE_SIMD_AUTO. */
    uint32_t coarseness;    /* The sense's cells are 2^coarseness grid cells wide. */
    uint16_t tolerance;     /* OPEN and LEVELS show ground up to this much above the viewer's. */
    uint16_t target_height; /* TERRAIN aims each line this far above the target's ground. */
    uint16_t min_wall_top;  /* A low wall with a lower top than this is no wall to the sense. */
    /* A frame that was saved in format 1 is rebuilt by the rules that made it: no line passes over
     * a low wall, a blocker out of view casts a shadow, and a cone does not keep its axis. */
    bool format_1_rules;
} sl_fov_params;

/* A viewer's coordinates and reaches are in cells of the sense's own grid, which may be coarse. */
typedef struct sl_viewer {
    int32_t x, y;  /* The viewer's cell must lie inside the grid. */
    int32_t reach; /* This squared radius is at least 0. For a single cell, it may be INT32_MAX. */
    /* The cone does not apply within this reach. It may be SIGHTLINE_REACH_NONE. */
    int32_t inner_reach;
    uint16_t eye;          /* This is the height of the eye above the ground. */
    uint16_t facing, cone; /* These are in degrees, and a facing of 0 is +x and 90 is +y. */
    bool flying;
    bool blocks;        /* The viewer is itself one of the blockers of each cell of `body`. */
    uint16_t block_top; /* The top and the rectangle are read only if `blocks` is set. */
    sightline_rect body;
} sl_viewer;

/* Builds the coarse grid and the lookup tables that viewers up to this radius need. Call it on one
 * thread, after the frame's edits and before sl_fov_compute. It is cheap when nothing is missing,
 * and what it builds survives sl_terrain_roll_back. */
sightline_status sl_fov_prepare(const sl_fov_params *fov, int32_t radius);

/* Returns true if the terrain, in its present state, can hide nothing. Call sl_fov_prepare
 * first. */
bool sl_fov_is_unobstructed(const sl_fov_params *fov);

/* Returns the size of scratch that is enough for any radius up to this one, after any edits. */
size_t sl_fov_scratch_bytes(const sl_fov_params *fov, int32_t radius);

/* The kernels store whole vectors, so they may overwrite this many words after a footprint. */
enum { SL_FOV_PADDING_WORDS = 8 };

/* Writes the viewer's footprint to `words`, in the layout of footprint.h. `scratch` belongs to the
 * calling thread and is aligned to a cache line. It must be initialised, since the kernels read and
 * discard padding, but its contents do not affect the result. */
void sl_fov_compute(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                    uint32_t *words);

/* Returns whether one cell of the grid is in the viewer's footprint, by casting a single ray. On
 * the fine grid it needs no sl_fov_prepare. */
bool sl_fov_sees_cell(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x, int32_t y);

#endif
