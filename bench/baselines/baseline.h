/* The ways in which servers do this job without the library. All take a cell size of 1 and one
 * whole radius for every unit. */
#ifndef BENCH_BASELINES_BASELINE_H
#define BENCH_BASELINES_BASELINE_H

#include "cli/bench/scene.h"

typedef struct placed_unit {
    sightline_cell cell;
    uint32_t slot; /* its rank by place in the first frame, so that neighbours' state is near */
    uint32_t id;
    uint32_t team;
} placed_unit;

typedef struct pair_change {
    uint32_t a, b; /* ids, in either order */
    bool shown;
} pair_change;

typedef struct baseline_frame {
    /* In: ordered by place, at no cost to the baseline. The first frame lists every unit. */
    const placed_unit *units;
    size_t count;
    /* Out, from those that keep pairs. */
    const pair_change *pairs;
    size_t pair_count;
} baseline_frame;

typedef struct baseline {
    const char *name;
    bool every_unit; /* is given all units each frame, not just those that moved */
    void *(*open)(const scene *played);
    void (*play)(void *state, baseline_frame *frame);
    uint64_t (*fog_hash)(const void *state); /* NULL if it keeps no fog */
    void (*close)(void *state);
} baseline;

/* libtcod's FOV_SHADOW on each moved unit's own window, into incremental counters and deltas. */
extern const baseline BASELINE_LIBTCOD;
/* Clears the fog and runs libtcod for every unit. */
extern const baseline BASELINE_REDRAW;
/* One ray for every pair. */
extern const baseline BASELINE_EVERY_PAIR;
/* A uniform grid, and one ray for each pair in range. */
extern const baseline BASELINE_GRID_PAIRS;
/* One ray to each rim cell with a running horizon; whole footprints are removed and added. */
extern const baseline BASELINE_RAY_SWEEP;
/* Whole discs are removed and added: by loops that the compiler vectorises, and by hand. */
extern const baseline BASELINE_DISCS;
extern const baseline BASELINE_DISCS_BY_HAND;

/* The ray sweep's footprint from one cell: a byte for each cell of the square of side 2r + 1. */
const uint8_t *ray_sweep_look(void *state, sightline_cell from);

static inline int32_t baseline_radius(const scene *played)
{
    return (int32_t)played->sight.most;
}

#endif
