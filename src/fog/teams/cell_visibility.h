/* The cells that each team sees and has explored, as the caller reads them, and their deltas. */
#ifndef SL_FOG_TEAMS_CELL_VISIBILITY_H
#define SL_FOG_TEAMS_CELL_VISIBILITY_H

#include "base/output_buffer.h"
#include "fog/teams/rules.h"

#include <sightline/teams.h>

typedef struct sl_fog_patch {
    uint64_t visible, explored;
} sl_fog_patch;

/* One team's fog in one tile_index. */
typedef struct sl_fog_tile {
    sl_fog_patch patches[SL_TILE_PATCHES];
} sl_fog_tile;

/* Its place in an atlas. Those of a team lie together, so finding the changed ones reads no tile.
 */
typedef struct sl_fog_tile_slot {
    sl_fog_tile *tile;
    uint64_t changed; /* the patches that the frame being made changes */
} sl_fog_tile_slot;

typedef enum sl_exploring {
    SL_EXPLORING_AS_SEEN,
    SL_EXPLORING_FORGET,
    SL_EXPLORING_ALL
} sl_exploring;

typedef struct sl_team_fog {
    /* By tile_index. This and each tile by sl_lazy_load, since the host may read while a step adds
     * to them. */
    sl_fog_tile_slot *tiles;
    bool all_explored;

    /* Of the frame being made. */
    sl_exploring exploring;
    size_t first_delta, delta_count;
} sl_team_fog;

/* A team's deltas in one row of sectors. */
typedef struct sl_delta_row {
    uint16_t team, row;
    size_t first;
    uint64_t hash;
} sl_delta_row;

typedef struct sl_cell_visibility {
    const sl_rules *rules;
    sl_memory *memory;
    uint32_t rows;        /* of sectors */
    sl_team_fog *by_team; /* by team */
    uint64_t hash;
    sl_output_buffer output;

    /* Of the frame being made. */
    sl_teams changed;
    uint32_t *counts; /* of changed patches, by row, as jobs take sectors, and then by team */
    sl_delta_row *bands;
    uint32_t band_count;
    size_t total;
} sl_cell_visibility;

sightline_status sl_cells_create(sl_cell_visibility *cells, const sl_rules *rules);
void sl_cells_destroy(sl_cell_visibility *cells);

/* From any thread. NULL if the team has never seen into the tile_index. */
static inline sl_fog_tile *sl_cells_find_tile(const sl_cell_visibility *cells, uint32_t team,
                                              uint32_t tile_index)
{
    sl_fog_tile_slot *leaves = sl_lazy_load(&cells->by_team[team].tiles);
    return leaves ? sl_lazy_load(&leaves[tile_index].tile) : NULL;
}

/* From any job. */
sightline_status sl_cells_need_tile(sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                                    sl_fog_tile **tile);

/* The cells of a patch that lie in the grid. */
uint64_t sl_cells_in_grid(const sl_cell_visibility *cells, uint32_t tile_index, uint32_t patch);

/* What the counters say that the team sees in a patch. */
uint64_t sl_cells_lit(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                      uint32_t patch);

/* Whether the team sees any of these cells, in the last frame. */
bool sl_cells_any_visible(const sl_cell_visibility *cells, uint32_t team, sightline_rect rect);

/* Those of these patches that the team now sees differently. */
uint64_t sl_cells_differing(const sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                            uint64_t patches);

/* From the job that owns the tile_index: notes all its patches that the team now sees differently.
 */
sightline_status sl_cells_note(sl_cell_visibility *cells, uint32_t team, uint32_t tile_index,
                               uint64_t patches);

/* After every note: makes room for the deltas. */
sightline_status sl_cells_plan(sl_cell_visibility *cells);

/* Writes the deltas, points each changed team's entry of `deltas` at them, and applies them. */
void sl_cells_publish(sl_cell_visibility *cells, sl_dispatcher *dispatcher,
                      sightline_deltas *deltas);

/* After that: carries out a team's `exploring`. */
void sl_cells_explore(sl_cell_visibility *cells, uint32_t team, sightline_deltas *deltas);

/* Forgets the notes. */
void sl_cells_abandon(sl_cell_visibility *cells);

/* The team's part of `hash`, from scratch. */
uint64_t sl_cells_hash_team(const sl_cell_visibility *cells, uint32_t team);

#endif
