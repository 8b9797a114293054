/* Units that wander over a map. The same scene gives the same moves on every machine. */
#ifndef CLI_BENCH_WORKLOAD_H
#define CLI_BENCH_WORKLOAD_H

#include "cli/bench/scene.h"

typedef struct workload_unit {
    sightline_cell cell;
    uint16_t team;
    uint8_t heading; /* 0 to 7 */
    uint8_t steps;   /* left on that heading */
} workload_unit;

typedef struct workload {
    scene scene;
    sightline_rect bounds; /* that the units keep within */
    workload_unit *units;  /* in order of spawning, which is random in place */
    uint32_t *moved;       /* the units that stepped in this frame, ascending */
    uint32_t moved_count;
    uint64_t frame;
    uint64_t random;
} workload;

/* SIGHTLINE_ERROR_ARGUMENT if every cell is a wall. The map must outlive the workload, which
 * is to be destroyed even after a failure. */
sightline_status workload_create(workload *load, const scene *wanted);

/* Chooses the next frame's moves. A unit that is walled in stays, and is not listed. */
void workload_advance(workload *load);

/* In world units. */
double workload_sight(const workload *load, uint32_t unit);
sightline_point workload_position(const workload *load, uint32_t unit);

void workload_destroy(workload *load);

#endif
