/* Counts, for each sense, coalition and cell, how many footprints hold the cell. A cell whose
 * counter is above zero is covered.
 *
 * A map is cut into tiles of 64 x 64 cells. A tile is 2 x 8 blocks of 32 x 8 cells, which suit the
 * counters, and also 8 x 8 patches of 8 x 8 cells, which suit the coverage.
 *
 * The counters are bit-sliced. Plane p of a block holds bit p of each of its 256 counters, so a
 * ripple of carries through a few vectors changes them all, and "above zero" is an OR. A tile
 * starts with one group of four planes, and gains another whenever a carry needs it. Six groups
 * count more than every actor and source together, so nothing ever wraps.
 *
 * In redraw mode (redraw.h) the tiles hold no counters, but one plane of ORed footprints.
 *
 * The fog owns one sl_counters, which owns every grid and tile. They are allocated on first use,
 * and sl_fog_trim frees the empty tiles. */
#ifndef SL_FOG_COVERAGE_COUNTERS_H
#define SL_FOG_COVERAGE_COUNTERS_H

#include "base/lazy.h"
#include "footprints/dirty.h"

#include <stdalign.h>

/* One plane of a block is a 32-bit word for each row, and one 256-bit vector in all. */
enum { SL_BLOCK_WIDTH = 32, SL_BLOCK_ROWS = 8, SL_BLOCK_X_SHIFT = 5, SL_BLOCK_Y_SHIFT = 3 };

/* Blocks and patches are numbered in row-major order, so block b is patches 4b to 4b + 3. */
enum { SL_TILE_BLOCKS = 16, SL_TILE_PATCHES = 64, SL_BLOCK_PATCHES = 4 };
enum { SL_ALL_BLOCKS = (1 << SL_TILE_BLOCKS) - 1 };

enum { SL_GROUP_PLANES = 4, SL_PLANE_GROUPS = 6 };

/* Holds four consecutive bits of every counter of a tile. */
typedef struct sl_plane_group {
    alignas(SL_CACHE_LINE) uint32_t planes[SL_TILE_BLOCKS][SL_GROUP_PLANES][SL_BLOCK_ROWS];
} sl_plane_group;

/* Holds a tile's cells in redraw mode. The job that owns the tile writes `by_owner` with ordinary
 * stores, and all other jobs write `by_others` with atomics. */
typedef struct sl_redrawn_cells {
    uint32_t by_owner[SL_TILE_BLOCKS][SL_BLOCK_ROWS];
    uint64_t by_others[SL_TILE_BLOCKS][SL_BLOCK_ROWS / 2];
} sl_redrawn_cells;

/* Holds the counters of one coalition and sense for 64 x 64 cells. */
typedef struct sl_tile {
    union {
        sl_plane_group lowest;
        sl_redrawn_cells redrawn;
    };
    /* These are allocated in order, through base/lazy.h, so only NULLs follow a NULL. */
    sl_plane_group *higher[SL_PLANE_GROUPS - 1];
} sl_tile;

/* A coalition's tile slots form one array, so that a search for dirty tiles reads no tile. */
typedef struct sl_tile_slot {
    sl_tile *tile; /* The tile is allocated through base/lazy.h. */
    /* This is the tile's `higher[0]` when it was last resolved. It serves only for prefetching. */
    const sl_plane_group *second;
    /* This step has changed these blocks. In redraw mode, only `by_others` counts here. */
    uint32_t dirty_blocks;
} sl_tile_slot;

/* Holds the covered cells of one tile for a group of eight coalitions. The coalitions' words for a
 * patch lie side by side, so one cache line tells which of them cover a cell. */
enum { SL_GROUP_MEMBERS = 8 };

typedef struct sl_coverage {
    uint64_t patches[SL_TILE_PATCHES][SL_GROUP_MEMBERS];
} sl_coverage;

/* Holds the counters and the coverage of one sense. A tile index is row * columns + column. */
typedef struct sl_sense_grid {
    uint32_t columns, rows, tile_count;
    /* by_coalition[coalition][tile_index] is a tile slot. The outer array is NULL until the sense
     * is used, and each coalition's array is allocated through base/lazy.h. */
    sl_tile_slot **by_coalition;
    sl_coverage **coverage; /* This is indexed by tile and then by group. NULL means none. */
    /* This bitset holds the tile indices at which any coalition's tile is dirty. */
    uint64_t *dirty_tiles;
} sl_sense_grid;

typedef struct sl_counters {
    sl_memory *memory;
    uint32_t coalition_count;   /* Coalitions are numbered below this, with gaps. */
    uint32_t coalitions_in_use; /* This count leaves out the gaps. */
    uint32_t group_count;       /* Each group has up to SL_GROUP_MEMBERS coalitions. */
    bool redraw_mode;           /* While this is set, every tile is all zero between steps. */
    sl_sense_grid senses[SIGHTLINE_MAX_SENSES];
    uint32_t *tiles_to_resolve; /* This is scratch for sl_coverage_resolve. */
} sl_counters;

/* Adds one to some counters of a block, and subtracts one from others. */
typedef struct sl_block_delta {
    uint32_t cells[SL_BLOCK_ROWS];    /* The counters of these cells change. */
    uint32_t subtract[SL_BLOCK_ROWS]; /* A changing counter falls if its bit is set here. */
    sl_tile *tile;        /* This is set just before the delta is counted or deferred. */
    uint16_t column, row; /* These give the block's place on the map, in blocks. */
    uint16_t counters_id; /* This names the sense and the coalition. */
} sl_block_delta;

/* Returns the index within its tile of the block at that column and row of the map's blocks. */
static inline uint32_t sl_block_in_tile(int32_t column, int32_t row)
{
    return (uint32_t)row % 8 * 2 + (uint32_t)column % 2;
}

static inline uint32_t sl_delta_block(const sl_block_delta *delta)
{
    return sl_block_in_tile(delta->column, delta->row);
}

static inline uint32_t sl_delta_tile_index(const sl_sense_grid *grid, const sl_block_delta *delta)
{
    SL_ASSERT(delta->column >> 1U < grid->columns && delta->row >> 3U < grid->rows);
    return (uint32_t)(delta->row >> 3) * grid->columns + (delta->column >> 1U);
}

/* The next three functions locate a cell: its tile, its patch in that tile, and its bit in that
 * patch. */
static inline uint32_t sl_cell_tile_index(const sl_sense_grid *grid, int32_t x, int32_t y)
{
    return (uint32_t)(y >> SL_TILE_SHIFT) * grid->columns + (uint32_t)(x >> SL_TILE_SHIFT);
}

static inline uint32_t sl_cell_patch(int32_t x, int32_t y)
{
    return (uint32_t)((y & 56) | (x >> 3 & 7));
}

static inline uint32_t sl_cell_bit(int32_t x, int32_t y)
{
    return (uint32_t)((y & 7) << 3 | (x & 7));
}

/* Returns the bits of the patch with top left cell (x, y) that lie in the rectangle. */
static inline uint64_t sl_patch_within(int32_t x, int32_t y, sightline_rect rect)
{
    SL_ASSERT(rect.x0 <= x + 7 && rect.x1 >= x && rect.y0 <= y + 7 && rect.y1 >= y);
    uint64_t row =
        (0xFFU << sl_max_i32(rect.x0 - x, 0)) & (0xFFU >> sl_max_i32(x + 7 - rect.x1, 0));
    return (row * UINT64_C(0x0101010101010101)) << 8 * sl_max_i32(rect.y0 - y, 0) &
           UINT64_MAX >> 8 * sl_max_i32(y + 7 - rect.y1, 0);
}

/* Returns the coalition's tile, or NULL if it has none. No job may be allocating tiles. */
static inline sl_tile *sl_find_tile(const sl_sense_grid *grid, uint32_t coalition,
                                    uint32_t tile_index)
{
    SL_ASSERT(tile_index < grid->tile_count);
    return grid->by_coalition[coalition] ? grid->by_coalition[coalition][tile_index].tile : NULL;
}

/* Returns the coverage of a tile, as an array with one pointer for each group. */
static inline sl_coverage **sl_tile_coverage(const sl_counters *counters, const sl_sense_grid *grid,
                                             uint32_t tile_index)
{
    SL_ASSERT(tile_index < grid->tile_count);
    return &grid->coverage[(size_t)tile_index * counters->group_count];
}

/* Returns the cells of a patch that the coalition's own footprints cover. */
static inline uint64_t sl_covered_cells(const sl_counters *counters, const sl_sense_grid *grid,
                                        uint32_t coalition, uint32_t tile_index, uint32_t patch)
{
    const sl_coverage *coverage =
        sl_tile_coverage(counters, grid, tile_index)[coalition / SL_GROUP_MEMBERS];
    return coverage ? coverage->patches[patch][coalition % SL_GROUP_MEMBERS] : 0;
}

/* Finds a coalition's tile and its slot, and allocates them if they are new. It is thread-safe. */
static inline sightline_status sl_counters_ensure_tile(const sl_counters *counters,
                                                       const sl_sense_grid *grid,
                                                       uint32_t coalition, uint32_t tile_index,
                                                       sl_tile_slot **slot, sl_tile **tile)
{
    SL_ASSERT(coalition < counters->coalition_count && tile_index < grid->tile_count);
    void *slots = NULL;
    void *found = NULL;
    SL_TRY(sl_lazy_get(counters->memory, SL_MEMORY_GRIDS, grid->tile_count * sizeof(sl_tile_slot),
                       &grid->by_coalition[coalition], &slots));
    *slot = (sl_tile_slot *)slots + tile_index;
    SL_TRY(sl_lazy_get(counters->memory, SL_MEMORY_GRIDS, sizeof(sl_tile), &(*slot)->tile, &found));
    *tile = found;
    return SIGHTLINE_OK;
}

/* Finds a plane group above the lowest, and allocates it if it is new. Any job may call it. */
static inline sightline_status sl_tile_ensure_planes(sl_tile *tile, sl_memory *memory,
                                                     uint32_t index, sl_plane_group **group)
{
    SL_ASSERT(index >= 1 && index < SL_PLANE_GROUPS);
    void *found = NULL;
    SL_TRY(sl_lazy_get(memory, SL_MEMORY_GRIDS, sizeof(sl_plane_group), &tile->higher[index - 1],
                       &found));
    *group = found;
    return SIGHTLINE_OK;
}

SL_PREFETCHER sl_redrawn_cells_prefetch(const sl_redrawn_cells *cells)
{
    SL_UNROLL(8)
    for (size_t at = 0; at < sizeof cells->by_owner; at += SL_CACHE_LINE) {
        SL_PREFETCH_FOR_WRITE((const char *)cells->by_owner + at);
    }
}

void sl_counters_destroy(sl_counters *counters);

/* Frees the slot's tile, if it has one. */
void sl_tile_release(sl_tile_slot *slot, sl_memory *memory);

/* Allocates the grid of a sense, unless it exists. */
sightline_status sl_counters_ensure_sense(sl_counters *counters, uint32_t sense, const sl_grid *map,
                                          uint32_t coarseness);

/* Finds the coverage of a tile for the coalition's group, and allocates it if it is new. Only one
 * job at a time may call this for a tile index. */
sightline_status sl_counters_ensure_coverage(const sl_counters *counters, const sl_sense_grid *grid,
                                             uint32_t coalition, uint32_t tile_index,
                                             sl_coverage **coverage);

/* Returns how many tiles the senses in use would have if every coalition saw the whole map. */
uint64_t sl_counters_max_tiles(const sl_counters *counters);

/* Zeroes every tile and sets the mode. All footprints must then be counted or redrawn. The coverage
 * is left as it is, and no memory is freed. */
void sl_counters_reset(sl_counters *counters, sl_dispatcher *dispatcher, bool redraw_mode);

/* Adds every tile index to `dirty_tiles`, if the sense is in use. No job may be running. */
void sl_sense_grid_mark_all(const sl_sense_grid *grid);

/* Marks the delta's block as dirty. Any job may call it, if an earlier loop allocated the tile. */
void sl_counters_mark_dirty(const sl_counters *counters, const sl_block_delta *delta);

/* Reads one counter, bit by bit, for the self-check and the tests. */
uint32_t sl_tile_counter(const sl_tile *tile, int32_t x, int32_t y);

#endif
