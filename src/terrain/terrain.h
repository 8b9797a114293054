/* One world's terrain: the layers of its map, the world's edits, and the coarse grids.
 *
 * The terrain shares each layer with the map, and copies it when an edit first changes it. Edits
 * form a transaction, which ends with sl_terrain_commit or sl_terrain_roll_back. The world owns the
 * terrain. One thread changes it, and any number may read it while it does not change. */
#ifndef SL_TERRAIN_TERRAIN_H
#define SL_TERRAIN_TERRAIN_H

#include "terrain/blockers.h"
#include "terrain/journal.h"
#include "terrain/map.h"

#include <sightline/terrain.h>

typedef enum sl_edit_kind {
    SL_EDIT_WALL,   /* The cells become walls, and the value is their top, or 0 for none. */
    SL_EDIT_CLEAR,  /* The cells stop being walls. */
    SL_EDIT_HEIGHT, /* The value is the new height. */
    SL_EDIT_BRUSH,  /* The value is the new region of brush, or 0 for none. */
    SL_EDIT_BLOCK,  /* One more actor blocks the cells, and the value is its top. */
    SL_EDIT_UNBLOCK /* An actor with that top stops blocking the cells. */
} sl_edit_kind;

typedef struct sl_edit {
    sightline_rect rect; /* The rectangle must lie inside the grid. */
    sl_edit_kind kind;
    uint16_t value;
} sl_edit;

/* The terrain records which tiles have been edited. A tile is this many cells on each side. */
enum { SL_TERRAIN_TILE = 64 };

typedef struct sl_terrain {
    sl_layers layers;
    /* The grids are indexed by coarseness. Entry 0 is `layers`; others are NULL until built. */
    sl_layers *coarse[SIGHTLINE_MAX_COARSENESS + 1];
    sl_fov_tables tables; /* This copy of the map's pointers may be read without the map's lock. */
    sightline_map *map;
    sl_memory *memory;
    sl_blockers blockers;
    uint8_t *edited_tiles; /* Each tile has a flag, row by row. It is NULL before the first edit. */
    sl_journal journal;
    sl_edit *edits; /* These are the edits since the last commit or roll back. */
    size_t edit_count;
} sl_terrain;

/* Creates a terrain, which keeps a reference to the map and borrows `memory`. */
sightline_status sl_terrain_create(sightline_map *map, sl_memory *memory, sl_terrain **terrain);
void sl_terrain_destroy(sl_terrain *terrain);

/* Builds a coarse grid unless it exists. From then on, every edit updates it. */
sightline_status sl_terrain_build_coarse(sl_terrain *terrain, uint32_t coarseness);

/* Applies an edit at once, to the coarse grids too, and sets `*changed` if it could change what
 * any viewer sees. After a failure the edit may be partly applied, and the caller must roll back.
 */
sightline_status sl_terrain_edit(sl_terrain *terrain, const sl_edit *edit, bool *changed);

/* Returns the layers that the terrain does not share with its map. */
sl_layer_set sl_terrain_own_layers(const sl_terrain *terrain);

/* Estimates the bytes that an edit of walls, heights or brush would allocate in a terrain with
 * these cells. The layers in `*own` need no copy, and the call adds those that the edit copies. */
uint64_t sl_terrain_edit_bytes(sl_layers layers, const sl_edit *edit, bool has_coarse_grids,
                               sl_layer_set *own);

/* Frees the buffers of the transaction, which must have ended, and the tiles that blockers have
 * left. */
void sl_terrain_trim(sl_terrain *terrain);

/* These two end the transaction, and neither can fail. */
void sl_terrain_commit(sl_terrain *terrain);
void sl_terrain_roll_back(sl_terrain *terrain);

/* These two return one cell of the grid: with this world's edits, and as the map has it. */
sightline_ground sl_terrain_ground(const sl_terrain *terrain, int32_t x, int32_t y);
sightline_ground sl_map_ground(const sightline_map *map, int32_t x, int32_t y);

/* Returns false only if the walls, heights and brush of this cell's tile all equal the map's. */
bool sl_terrain_tile_is_edited(const sl_terrain *terrain, int32_t x, int32_t y);

#endif
