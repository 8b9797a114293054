/* The inside of a terrain, for the code that looks at it. */
#ifndef SL_TERRAIN_TERRAIN_STATE_H
#define SL_TERRAIN_TERRAIN_STATE_H

#include "terrain/blockers.h"
#include "terrain/journal.h"
#include "fov/shadow_tables.h"
#include "terrain/terrain.h"

struct sl_terrain {
    sl_layers layers;
    sl_layers *coarse[SIGHTLINE_MAX_COARSENESS + 1]; /* by coarseness, once built; 0 is `layers` */
    sl_shadows shadows;                              /* the map's */
    int32_t toured;                                  /* the map has the tours up to this radius */
    sightline_map *map;
    sl_memory *memory;
    sl_blockers blockers;
    uint8_t *edited_tiles; /* row by row; NULL before the first edit */
    sl_journal journal;
    sl_edit *edits; /* since the last commit */
    size_t edit_count;
};

/* Builds a coarse grid unless it exists. From then on, edits keep it up. */
sightline_status sl_terrain_coarsen(sl_terrain *terrain, uint32_t coarseness);

#endif
