/* A workload generates the moves of units that wander over a map. The same scene gives the same
 * moves on every machine. The workload owns its arrays, and borrows the scene's terrain. */
#ifndef CLI_BENCH_WORKLOAD_H
#define CLI_BENCH_WORKLOAD_H

#include "cli/bench/scene.h"

typedef struct workload_unit {
    sightline_cell cell;
    uint16_t team;
    uint8_t heading; /* The heading is one of 8 directions. */
    uint8_t steps;   /* The unit takes this many more steps before it turns. */
} workload_unit;

typedef struct workload {
    bench_scene scene;
    sightline_rect bounds; /* The units stay inside this rectangle. */
    workload_unit *units;  /* The units are in spawn order, which is unrelated to position. */
    uint32_t *moved;       /* These units moved in this frame. The indices ascend. */
    uint32_t moved_count;
    uint64_t frame;
    uint64_t random;
} workload;

/* Places the units. Returns SIGHTLINE_ERROR_ARGUMENT if every cell is a wall. The workload must
 * be destroyed even after a failure. */
sightline_status workload_create(workload *load, const bench_scene *scene);

/* Moves the units for the next frame. A unit that is walled in stays, and is not listed in
 * `moved`. */
void workload_advance(workload *load);

/* These two functions return world units. */
double workload_sight(const workload *load, uint32_t unit);
sightline_point workload_position(const workload *load, uint32_t unit);

void workload_destroy(workload *load);

#endif
