/* A uniform grid of units, which a baseline fills again in every frame by a counting sort. */
#ifndef BENCH_BASELINES_UNIT_GRID_H
#define BENCH_BASELINES_UNIT_GRID_H

#include "baselines/baseline.h"

typedef struct unit_grid {
    int32_t columns, rows;
    uint32_t *starts;    /* Each bucket starts at this index of `sorted`. */
    placed_unit *sorted; /* The units are sorted by bucket. */
    uint32_t *in_range;  /* unit_grid_search writes indices of `sorted` here. */
} unit_grid;

unit_grid unit_grid_create(const bench_scene *scene);
void unit_grid_destroy(unit_grid *grid);
void unit_grid_fill(unit_grid *grid, const placed_unit *units, size_t count);

/* Fills `in_range` with the units within `radius` of a cell whose slot is at least `first_slot`,
 * and returns their number. */
size_t unit_grid_search(unit_grid *grid, sightline_cell cell, int32_t radius, uint32_t first_slot);

#endif
