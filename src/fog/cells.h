/* The cells that each team sees and has explored, as the caller reads them, and their deltas. */
#ifndef SL_FOG_CELLS_H
#define SL_FOG_CELLS_H

#include "base/output_buffer.h"
#include "fog/rules.h"

#include <sightline/teams.h>

typedef struct sl_patch {
    uint64_t visible, explored;
} sl_patch;

/* One team's fog in one sector. */
typedef struct sl_chart {
    sl_patch patches[SL_TILE_PATCHES];
} sl_chart;

/* Its place in an atlas. Those of a team lie together, so finding the changed ones reads no chart.
 */
typedef struct sl_leaf {
    sl_chart *chart;
    uint64_t changed; /* the patches that the frame being made changes */
} sl_leaf;

typedef enum sl_exploring {
    SL_EXPLORING_AS_SEEN,
    SL_EXPLORING_FORGET,
    SL_EXPLORING_ALL
} sl_exploring;

typedef struct sl_atlas {
    /* By sector. This and each chart by sl_lazy_load, since the host may read while a step adds to
     * them. */
    sl_leaf *leaves;
    bool all_explored;

    /* Of the frame being made. */
    sl_exploring exploring;
    size_t first_delta, delta_count;
} sl_atlas;

/* A team's deltas in one row of sectors. */
typedef struct sl_swath {
    uint16_t team, row;
    size_t first;
    uint64_t hash;
} sl_swath;

typedef struct sl_cells {
    const sl_rules *rules;
    sl_memory *memory;
    uint32_t rows;     /* of sectors */
    sl_atlas *atlases; /* by team */
    uint64_t hash;
    sl_output_buffer deltas;

    /* Of the frame being made. */
    sl_teams changed;
    uint32_t *counts; /* of changed patches, by row, as jobs take sectors, and then by team */
    sl_swath *bands;
    uint32_t band_count;
    size_t total;
} sl_cells;

sightline_status sl_cells_create(sl_cells *cells, const sl_rules *rules);
void sl_cells_destroy(sl_cells *cells);

/* From any thread. NULL if the team has never seen into the sector. */
static inline sl_chart *sl_cells_chart(const sl_cells *cells, uint32_t team, uint32_t sector)
{
    sl_leaf *leaves = sl_lazy_load(&cells->atlases[team].leaves);
    return leaves ? sl_lazy_load(&leaves[sector].chart) : NULL;
}

/* From any job. */
sightline_status sl_cells_need_chart(sl_cells *cells, uint32_t team, uint32_t sector,
                                     sl_chart **chart);

/* The cells of a patch that lie in the grid. */
uint64_t sl_cells_in_grid(const sl_cells *cells, uint32_t sector, uint32_t patch);

/* What the counters say that the team sees in a patch. */
uint64_t sl_cells_lit(const sl_cells *cells, uint32_t team, uint32_t sector, uint32_t patch);

/* Whether the team sees any of these cells, in the last frame. */
bool sl_cells_any_visible(const sl_cells *cells, uint32_t team, sightline_rect rect);

/* Those of these patches that the team now sees differently. */
uint64_t sl_cells_differing(const sl_cells *cells, uint32_t team, uint32_t sector,
                            uint64_t patches);

/* From the job that owns the sector: notes all its patches that the team now sees differently. */
sightline_status sl_cells_note(sl_cells *cells, uint32_t team, uint32_t sector, uint64_t patches);

/* After every note: makes room for the deltas. */
sightline_status sl_cells_plan(sl_cells *cells);

/* Writes the deltas, points each changed team's entry of `deltas` at them, and applies them. */
void sl_cells_publish(sl_cells *cells, sl_dispatcher *dispatcher, sightline_deltas *deltas);

/* After that: carries out a team's `exploring`. */
void sl_cells_explore(sl_cells *cells, uint32_t team, sightline_deltas *deltas);

/* Forgets the notes. */
void sl_cells_abandon(sl_cells *cells);

/* The team's part of `hash`, from scratch. */
uint64_t sl_cells_hash_team(const sl_cells *cells, uint32_t team);

#endif
