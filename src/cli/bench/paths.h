/* A path finder gives shortest paths over a terrain's free cells. A path steps to any of the eight
 * neighbours, but never cuts the corner of a wall. One search serves all paths to one goal. The
 * finder owns its arrays. */
#ifndef CLI_BENCH_PATHS_H
#define CLI_BENCH_PATHS_H

#include "cli/bench/bench_terrain.h"

enum { HEADINGS = 8 };

/* Returns the step of a heading. Odd headings are diagonal, and h + 4 is the opposite of h. */
static inline sightline_cell heading_step(uint32_t heading)
{
    static const sightline_cell steps[HEADINGS] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                                   {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return steps[heading % HEADINGS];
}

typedef struct path_finder {
    /* The grid of costs has a border of walls, so a row has two more entries than the terrain's. */
    uint32_t *costs;
    uint32_t pitch;
    int32_t neighbours[HEADINGS]; /* Each heading adds this much to an index of the grid. */
    uint32_t *straight_queue, *diagonal_queue;
    /* The mainland is the largest connected set of free cells. These are its indices. */
    uint32_t *mainland;
    uint32_t mainland_count;
} path_finder;

/* Finds the mainland. The finder must be destroyed even after a failure. */
sightline_status path_finder_create(path_finder *finder, const terrain_data *terrain);

/* Returns one cell of the mainland. `index` is below `mainland_count`. */
sightline_cell path_finder_cell(const path_finder *finder, uint32_t index);

/* Computes the cost from every cell of the mainland to `goal`, which must be one of them. */
void path_finder_set_goal(path_finder *finder, sightline_cell goal);

/* Returns the number of steps from a cell of the mainland to the goal. Unless `headings` is NULL,
 * it receives the heading of each step. */
uint32_t path_finder_trace(const path_finder *finder, sightline_cell start, uint8_t *headings);

void path_finder_destroy(path_finder *finder);

#endif
