/* Records the actors that block each cell, and their tops. As for a wall, a top of 0 has no limit,
 * and so is the highest.
 *
 * The layers SL_BITS_BLOCKED and SL_BITS_BLOCKED_TWICE tell none, one and several blockers apart.
 * The top of a cell's highest blocker is in a tile, where the kernels can read it quickly. Its
 * other blockers are the overlaps, which few cells have. The terrain owns all of this. */
#ifndef SL_TERRAIN_BLOCKERS_H
#define SL_TERRAIN_BLOCKERS_H

#include "terrain/layers.h"
#include "terrain/top_heaps.h"

/* A tile is as wide as a strip of a bit layer. */
enum { SL_TOP_TILE_SIDE = 32 };

typedef struct sl_top_tile {
    uint16_t rows[SL_TOP_TILE_SIDE][SL_TOP_TILE_SIDE];
} sl_top_tile;

/* A zeroed struct has no blockers. */
typedef struct sl_blockers {
    /* The tiles are listed row by row. The list, and each tile, is NULL until a blocker with a top
     * needs it. */
    sl_top_tile **top_tiles;
    sl_cell_table unlimited_overlaps; /* This counts each cell's overlaps whose top is 0. */
    sl_top_heaps low_overlaps;        /* This holds the tops of the other overlaps. */
} sl_blockers;

void sl_blockers_destroy(sl_blockers *blockers, sl_memory *memory);

/* Frees the tiles in which no cell is blocked. A roll back may need them, so the terrain's
 * transaction must have ended. */
void sl_blockers_trim(sl_blockers *blockers, const sl_layers *layers, sl_memory *memory);

/* Makes room for one sl_blockers_add with the same arguments. A roll back needs no such call,
 * because it adds back what was removed, in reverse order. */
sightline_status sl_blockers_reserve(sl_blockers *blockers, sl_layers *layers, sightline_rect rect,
                                     uint16_t top, sl_memory *memory);

/* These two add or remove one blocker in each cell of the rectangle. They return whether the two
 * highest blockers of some cell changed, since no viewer depends on a third. Only a rectangle and
 * top that were added may be removed. */
bool sl_blockers_add(sl_blockers *blockers, sl_layers *layers, sightline_rect rect, uint16_t top);
bool sl_blockers_remove(sl_blockers *blockers, sl_layers *layers, sightline_rect rect,
                        uint16_t top);

/* Returns false only if no blocker has a top. */
static inline bool sl_blockers_have_tops(const sl_blockers *blockers)
{
    return blockers->top_tiles != NULL;
}

static inline size_t sl_top_tile_index(const sl_layers *layers, int32_t x, int32_t y)
{
    SL_ASSERT(sl_grid_has_cell(layers, x, y));
    size_t tiles_per_row = (uint32_t)(layers->width - 1) / SL_TOP_TILE_SIDE + 1;
    return (uint32_t)y / SL_TOP_TILE_SIDE * tiles_per_row + (uint32_t)x / SL_TOP_TILE_SIDE;
}

/* Returns where a cell's highest top is stored, or NULL if its tile does not exist. */
static inline uint16_t *sl_blockers_find_top(const sl_blockers *blockers, const sl_layers *layers,
                                             int32_t x, int32_t y)
{
    sl_top_tile *tile =
        blockers->top_tiles ? blockers->top_tiles[sl_top_tile_index(layers, x, y)] : NULL;
    return tile ? &tile->rows[(uint32_t)y % SL_TOP_TILE_SIDE][(uint32_t)x % SL_TOP_TILE_SIDE]
                : NULL;
}

/* Returns the top of the highest blocker of a cell that has SL_BITS_BLOCKED. */
static inline uint16_t sl_blockers_highest_top(const sl_blockers *blockers, const sl_layers *layers,
                                               int32_t x, int32_t y)
{
    const uint16_t *top = sl_blockers_find_top(blockers, layers, x, y);
    return top ? *top : 0;
}

/* Returns the top of the second highest blocker of a cell that has SL_BITS_BLOCKED_TWICE. It may
 * equal the highest. */
uint16_t sl_blockers_second_top(const sl_blockers *blockers, const sl_layers *layers, int32_t x,
                                int32_t y);

#endif
