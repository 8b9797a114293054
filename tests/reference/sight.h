/* The reference for "Footprints" in docs/rules.md: which cells one viewer sees. Each cell is
 * decided on its own, in the most obvious way, and no code is shared with the library. */
#ifndef TESTS_REFERENCE_SIGHT_H
#define TESTS_REFERENCE_SIGHT_H

#include <sightline/senses.h>
#include <sightline/terrain.h>

#define REF_REACH_UNLIMITED INT32_MAX
/* This stands for a top of 0, and is higher than any other. */
#define REF_TOP_UNLIMITED UINT32_MAX
#define REF_NO_CELLS ((sightline_rect){0, 0, -1, -1})

/* The contents of one cell. */
typedef struct ref_ground {
    uint16_t height, wall_top, brush;
    bool wall;
    uint32_t blockers;        /* This many actors block the cell. */
    uint32_t blocker_tops[2]; /* These are the highest of their tops, and the second highest. */
} ref_ground;

typedef struct ref_grid {
    int32_t width, height;
    int64_t tolerance, target_height;
    ref_ground *cells; /* The cells are stored row by row. */
} ref_grid;

/* An actor or a source, reduced to what decides its footprint. */
typedef struct ref_viewer {
    sightline_model model; /* A flying viewer has SIGHTLINE_MODEL_RANGE. */
    sightline_cell cell;
    int32_t reach, inner_reach;
    int64_t eye;
    uint32_t facing, cone;
    sightline_rect own_cells; /* The viewer itself blocks these cells, and sees through them. */
    uint32_t own_top;         /* It blocks them up to this top. */
    bool has_target_height;   /* The viewer's sense replaces the target height of the grid. */
    int64_t target_height;
} ref_viewer;

/* What stops a line: one blocker, or two blockers that meet at a corner. */
typedef struct ref_line_hit {
    int count; /* This is 0 if the line is clear. */
    sightline_cell cells[2];
} ref_line_hit;

typedef struct ref_footprint {
    sightline_rect window; /* This is the square around the range, clipped to the grid. */
    bool *seen;            /* This has one entry for each cell of the window, row by row. */
} ref_footprint;

bool ref_rect_has(sightline_rect rect, sightline_cell cell);
sightline_rect ref_grid_clip(const ref_grid *grid, sightline_rect rect);
bool ref_grid_has(const ref_grid *grid, sightline_cell cell);
size_t ref_grid_size(const ref_grid *grid);
size_t ref_grid_index(const ref_grid *grid, sightline_cell cell);
ref_ground *ref_grid_at(const ref_grid *grid, sightline_cell cell);

/* Returns the grid of a sense whose coarseness is above 0. The caller frees its `cells`. */
ref_grid ref_grid_coarse(const ref_grid *grid, uint32_t coarseness);

/* Each of these functions tests one rule. The viewer and the cell must be on the grid. */
bool ref_in_range(const ref_viewer *viewer, sightline_cell cell);
bool ref_in_cone(const ref_viewer *viewer, sightline_cell cell);
bool ref_in_other_brush(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell);
bool ref_too_high(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell);

/* Follows the line from the viewer to the cell, and returns the first blockers. A cell can block
 * because it is too high, because it is a wall, or because of an actor. Only the causes up to
 * `last_cause`, in that order, count. */
ref_line_hit ref_trace(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell,
                       sightline_obstacle last_cause);

/* Applies all of the rules together. The viewer and the cell may be off the grid. */
bool ref_sees(const ref_grid *grid, const ref_viewer *viewer, sightline_cell cell);

/* Returns all cells that the viewer sees. The caller frees `seen`, which is NULL if the viewer has
 * no reach or is off the map. */
ref_footprint ref_footprint_of(const ref_grid *grid, const ref_viewer *viewer);
bool ref_footprint_has(const ref_footprint *footprint, sightline_cell cell);

#endif
