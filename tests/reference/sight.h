/* What one viewer sees, decided for one cell at a time. Nothing here is shared with the library. */
#ifndef TESTS_REFERENCE_SIGHT_H
#define TESTS_REFERENCE_SIGHT_H

#include <sightline/senses.h>
#include <sightline/terrain.h>

#define REF_REACH_UNLIMITED INT32_MAX
#define REF_NO_CELLS ((sightline_rect){0, 0, -1, -1})

typedef struct ref_ground {
    uint16_t height, wall_top, brush;
    bool wall;
    uint32_t blockers; /* the actors that block this cell */
} ref_ground;

typedef struct ref_grid {
    int32_t width, height;
    int64_t tolerance, target_height;
    ref_ground *cells; /* row by row */
} ref_grid;

typedef struct ref_viewer {
    sightline_model model; /* SIGHTLINE_MODEL_RANGE for one that flies */
    sightline_cell cell;
    int32_t reach, inner_reach;
    int64_t eye;
    uint32_t facing, cone;
    sightline_rect body; /* the cells that it blocks itself, or REF_NO_CELLS */
} ref_viewer;

/* Where a line ends early: in one blocker, or between two that meet at a corner. */
typedef struct ref_stop {
    int count; /* 0 if the line is clear */
    sightline_cell cells[2];
} ref_stop;

typedef struct ref_footprint {
    sightline_rect window; /* the square around the range, cut to the grid */
    bool *seen;            /* the window, row by row; for `free` */
} ref_footprint;

bool ref_rect_has(sightline_rect rect, sightline_cell cell);
sightline_rect ref_grid_cut(const ref_grid *grid, sightline_rect rect);
bool ref_grid_has(const ref_grid *grid, sightline_cell cell);
size_t ref_grid_size(const ref_grid *grid);
size_t ref_grid_index(const ref_grid *grid, sightline_cell cell);
ref_ground *ref_grid_at(const ref_grid *grid, sightline_cell cell);

/* The grid of a sense with a coarseness above 0. Its `cells` are for `free`. */
ref_grid ref_grid_coarse(const ref_grid *grid, uint32_t coarseness);

/* The single rules. Both the viewer and the cell are on the grid. */
bool ref_in_range(const ref_viewer *viewer, sightline_cell cell);
bool ref_in_cone(const ref_viewer *viewer, sightline_cell cell);
bool ref_in_other_brush(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell);
bool ref_too_high(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell);

/* Counts the blockers whose cause is no later than `last`: too high, a wall, an actor. */
ref_stop ref_trace(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell,
                   sightline_obstacle last);

/* All of the rules together. Either end may be off the grid. */
bool ref_sees(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell);

ref_footprint ref_look(const ref_grid *grid, const ref_viewer *viewer);
bool ref_footprint_has(const ref_footprint *footprint, sightline_cell cell);

#endif
