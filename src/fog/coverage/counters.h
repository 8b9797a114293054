/* For each sense, team and cell: how many footprints hold the cell.
 *
 * The counters are bit-sliced. Plane p of a block holds bit p of each of its 256 counters, so a
 * ripple of carries through a few vectors changes them all, and "above zero" is an OR. Four
 * planes are a digit. A tile starts with one and gains another whenever a carry needs it; six
 * count more than every actor and source together, so nothing ever wraps.
 *
 * While about half of all footprints or more change in every frame, the tiles are drawn instead:
 * each frame ORs all footprints into one plane, which is emptied again when it has been read. */
#ifndef SL_FOG_COVERAGE_COUNTERS_H
#define SL_FOG_COVERAGE_COUNTERS_H

#include "base/lazy.h"
#include "footprints/changes.h"
#include "footprints/dirty.h"

#include <stdalign.h>

enum { SL_GROUP_PLANES = 4, SL_PLANE_GROUPS = 6 };

/* A tile is 2 x 8 blocks, and 8 x 8 patches: block b is patches 4b to 4b + 3. */
enum { SL_TILE_BLOCKS = 16, SL_TILE_PATCHES = 64, SL_BLOCK_PATCHES = 4 };
enum { SL_ALL_BLOCKS = (1 << SL_TILE_BLOCKS) - 1 };

typedef struct sl_plane_group {
    alignas(SL_CACHE_LINE) uint32_t planes[SL_TILE_BLOCKS][SL_GROUP_PLANES][SL_BLOCK_ROWS];
} sl_plane_group;

typedef struct sl_drawing {
    uint32_t own[SL_TILE_BLOCKS][SL_BLOCK_ROWS];        /* from the job that owns the tile */
    uint64_t shared[SL_TILE_BLOCKS][SL_BLOCK_ROWS / 2]; /* from all others; ck_pr */
} sl_drawing;

typedef struct sl_tile {
    union {
        sl_plane_group lowest;
        sl_drawing drawing;
    };
    sl_plane_group *higher[SL_PLANE_GROUPS - 1]; /* by sl_lazy_load; NULL from some digit on */
} sl_tile;

/* A team's place for a tile. Those of a map lie together, so finding the touched ones reads no
 * tile. */
typedef struct sl_tile_slot {
    sl_tile *tile;    /* by sl_lazy_load */
    uint32_t touched; /* the blocks that this step has changed; when drawn, those of `shared` */
} sl_tile_slot;

/* The cells of one tile that each of eight teams has lit, so one cache line answers for a cell. */
enum { SL_COVERAGE_TEAMS = 8 };

typedef struct sl_coverage {
    uint64_t patches[SL_TILE_PATCHES][SL_COVERAGE_TEAMS];
} sl_coverage;

/* One sense's grid. A tile_index is the place of a tile. Everything in it is made on first use. */
typedef struct sl_sense_grid {
    uint32_t columns, rows, tile_count;
    sl_tile_slot **by_team; /* by team, by sl_lazy_load; then by tile_index */
    sl_coverage **coverage; /* by tile_index, then by group */
    uint64_t *touched;      /* a bit for each tile_index with a touched tile */
} sl_sense_grid;

typedef struct sl_counters {
    sl_memory *memory;
    uint32_t teams, groups;
    bool redraw_mode; /* the tiles hold drawings, and are zero between steps */
    sl_sense_grid senses[SIGHTLINE_MAX_SENSES];
} sl_counters;

SL_PREFETCHER sl_drawing_prefetch(const sl_drawing *drawing)
{
    SL_UNROLL(8)
    for (size_t at = 0; at < sizeof drawing->own; at += SL_CACHE_LINE) {
        SL_PREFETCH_FOR_WRITE((const char *)drawing->own + at);
    }
}

/* The place in its tile of the block at that column and row of blocks. */
static inline uint32_t sl_block_in_tile(int32_t column, int32_t row)
{
    return (uint32_t)row % 8 * 2 + (uint32_t)column % 2;
}

static inline uint32_t sl_change_block(const sl_block_delta *change)
{
    return sl_block_in_tile(change->column, change->row);
}

static inline uint32_t sl_change_sector(const sl_sense_grid *field, const sl_block_delta *change)
{
    return (uint32_t)(change->row >> 3) * field->columns + (change->column >> 1U);
}

/* A cell's tile_index, its patch there, and its bit in the patch. */
static inline uint32_t sl_cell_tile_index(const sl_sense_grid *field, int32_t x, int32_t y)
{
    return (uint32_t)(y >> SL_TILE_SHIFT) * field->columns + (uint32_t)(x >> SL_TILE_SHIFT);
}

static inline uint32_t sl_cell_patch(int32_t x, int32_t y)
{
    return (uint32_t)((y & 56) | (x >> 3 & 7));
}

static inline uint32_t sl_cell_bit(int32_t x, int32_t y)
{
    return (uint32_t)((y & 7) << 3 | (x & 7));
}

/* The bits of the patch with corner (x, y) that lie in the rectangle, which must meet it. */
static inline uint64_t sl_patch_within(int32_t x, int32_t y, sightline_rect rect)
{
    uint64_t row =
        (0xFFU << sl_max_i32(rect.x0 - x, 0)) & (0xFFU >> sl_max_i32(x + 7 - rect.x1, 0));
    return (row * UINT64_C(0x0101010101010101)) << 8 * sl_max_i32(rect.y0 - y, 0) &
           UINT64_MAX >> 8 * sl_max_i32(y + 7 - rect.y1, 0);
}

static inline sightline_rect sl_rect_coarsened(sightline_rect rect, uint32_t coarseness)
{
    return (sightline_rect){rect.x0 >> coarseness, rect.y0 >> coarseness, rect.x1 >> coarseness,
                            rect.y1 >> coarseness};
}

/* Between rounds. */
static inline sl_tile *sl_find_tile(const sl_sense_grid *field, uint32_t team, uint32_t tile_index)
{
    return field->by_team[team] ? field->by_team[team][tile_index].tile : NULL;
}

static inline uint64_t sl_covered_cells(const sl_counters *counters, const sl_sense_grid *field,
                                        uint32_t team, uint32_t tile_index, uint32_t patch)
{
    const sl_coverage *lit =
        field->coverage[(size_t)tile_index * counters->groups + team / SL_COVERAGE_TEAMS];
    return lit ? lit->patches[patch][team % SL_COVERAGE_TEAMS] : 0;
}

/* From any job: the lot, and its tile, made if need be. */
static inline sightline_status sl_counters_need_tile(const sl_counters *counters,
                                                     const sl_sense_grid *field, uint32_t team,
                                                     uint32_t tile_index, sl_tile_slot **lot,
                                                     sl_tile **tile)
{
    void *layer = NULL;
    void *found = NULL;
    SL_TRY(sl_lazy_get(counters->memory, SL_MEMORY_GRIDS, field->tile_count * sizeof(sl_tile_slot),
                       &field->by_team[team], &layer));
    *lot = (sl_tile_slot *)layer + tile_index;
    SL_TRY(sl_lazy_get(counters->memory, SL_MEMORY_GRIDS, sizeof(sl_tile), &(*lot)->tile, &found));
    *tile = found;
    return SIGHTLINE_OK;
}

/* From any job: a digit above the lowest, made if need be. */
static inline sightline_status sl_tile_need_planes(sl_tile *tile, sl_memory *memory, uint32_t index,
                                                   sl_plane_group **digit)
{
    void *found = NULL;
    SL_TRY(sl_lazy_get(memory, SL_MEMORY_GRIDS, sizeof(sl_plane_group), &tile->higher[index - 1],
                       &found));
    *digit = found;
    return SIGHTLINE_OK;
}

void sl_counters_destroy(sl_counters *counters);

/* Makes the field of a sense, if it is new. */
sightline_status sl_counters_open(sl_counters *counters, uint32_t sense, const sl_grid *grid,
                                  uint32_t coarseness);

/* From the job that owns the tile_index. */
sightline_status sl_counters_need_coverage(const sl_counters *counters, const sl_sense_grid *field,
                                           uint32_t team, uint32_t tile_index, sl_coverage **lit);

/* The tiles that the open fields would have if every team looked everywhere. */
uint64_t sl_counters_most_tiles(const sl_counters *counters);

/* Empties every tile, for all footprints to be counted afresh or drawn. Keeps all memory. */
void sl_counters_wipe(sl_counters *counters, sl_dispatcher *dispatcher, bool drawn);

/* Between rounds. The field need not be open. */
void sl_field_touch_all(const sl_sense_grid *field);

/* From any job of a later round than the one that made its tile: notes that the change's block has
 * changed. */
void sl_counters_touch(const sl_counters *counters, const sl_block_delta *change);

/* One counter, the slow way. */
uint32_t sl_tile_counter(const sl_tile *tile, int32_t x, int32_t y);

#endif
