/* One world's terrain: the layers of its map, each copied when the world first edits it. */
#ifndef SL_TERRAIN_TERRAIN_H
#define SL_TERRAIN_TERRAIN_H

#include "base/memory.h"

#include <sightline/map.h>
#include <sightline/terrain.h>

typedef struct sl_terrain sl_terrain;

typedef enum sl_edit_kind {
    SL_EDIT_WALL, /* value: its top */
    SL_EDIT_CLEAR,
    SL_EDIT_HEIGHT,
    SL_EDIT_BRUSH,
    SL_EDIT_BLOCK,  /* one more actor blocks these cells */
    SL_EDIT_UNBLOCK /* one fewer */
} sl_edit_kind;

typedef struct sl_edit {
    sightline_rect rect; /* within the grid */
    sl_edit_kind kind;
    uint16_t value;
} sl_edit;

/* Takes a hold of the map. */
sightline_status sl_terrain_create(sightline_map *map, sl_memory *memory, sl_terrain **terrain);
void sl_terrain_destroy(sl_terrain *terrain);

uint32_t sl_map_width(const sightline_map *map);
uint32_t sl_map_height(const sightline_map *map);

/* Takes effect at once, on the coarse grids too, and is journalled until one of the two calls
 * below. `changed` says whether any cell now differs. */
sightline_status sl_terrain_edit(sl_terrain *terrain, const sl_edit *edit, bool *changed);

/* Neither can fail. Undo also mends an edit that failed half-way. */
void sl_terrain_commit(sl_terrain *terrain);
void sl_terrain_roll_back(sl_terrain *terrain);

sightline_ground sl_terrain_ground(const sl_terrain *terrain, int32_t x, int32_t y);

/* The cell as the map has it, whatever any world did to it. */
sightline_ground sl_map_ground(const sightline_map *map, int32_t x, int32_t y);
sightline_map *sl_terrain_map(const sl_terrain *terrain);

/* False if no wall, height or brush differs from the map's in the aligned square of
 * SL_TERRAIN_TILE cells that holds this cell. */
enum { SL_TERRAIN_TILE = 64 };
bool sl_terrain_tile_is_edited(const sl_terrain *terrain, int32_t x, int32_t y);

/* True if the map has no wall, height or brush at all. */
bool sl_map_is_blank(const sightline_map *map);

#endif
