/* A baseline is a way in which servers compute visibility without this library. Every baseline
 * assumes a cell size of 1, and the same whole radius for all units. `open` returns the baseline's
 * state, and `close` frees it. */
#ifndef BENCH_BASELINES_BASELINE_H
#define BENCH_BASELINES_BASELINE_H

#include "cli/bench/scene.h"

typedef struct placed_unit {
    sightline_cell cell;
    /* The slot is the unit's index by position in the first frame, so that neighbours' state is
     * close in memory. */
    uint32_t slot;
    uint32_t id;
    uint32_t team;
} placed_unit;

typedef struct pair_change {
    uint32_t a, b; /* These are the ids of the two units, in either order. */
    bool shown;
} pair_change;

typedef struct baseline_frame {
    /* The harness gives the units ordered by position, at no cost to the baseline. The first
     * frame lists every unit. */
    const placed_unit *units;
    size_t count;
    /* A baseline that keeps pairs returns its pair deltas here, and owns the array. */
    const pair_change *pairs;
    size_t pair_count;
    /* A baseline that has watchers returns its sight deltas here, each with the watcher as `a`. */
    const pair_change *sight;
    size_t sight_count;
} baseline_frame;

typedef struct baseline {
    const char *name;
    /* If this is set, each frame lists all units, and not only those that moved. */
    bool every_unit;
    void *(*open)(const bench_scene *scene);
    void (*play)(void *state, baseline_frame *frame);
    uint64_t (*fog_hash)(const void *state); /* This is NULL if the baseline keeps no fog. */
    void (*close)(void *state);
} baseline;

/* This baseline runs libtcod's FOV_SHADOW for each moved unit, and updates counters
 * incrementally. */
extern const baseline BASELINE_LIBTCOD;
/* This baseline clears the fog, and runs libtcod for every unit. */
extern const baseline BASELINE_REDRAW;
/* This baseline casts one ray for every pair. */
extern const baseline BASELINE_EVERY_PAIR;
/* This baseline finds the pairs in range with a uniform grid, and casts one ray for each. */
extern const baseline BASELINE_GRID_PAIRS;
/* This baseline does so for each watcher, and compares sorted lists. The watchers are the units
 * whose id is below BASELINE_WATCHERS, and they have a sight of their own. */
extern const baseline BASELINE_GRID_WATCHERS;
enum { BASELINE_WATCHERS = 5000, BASELINE_WATCHER_SIGHT = 30 };
/* This baseline casts one ray to each rim cell with a running horizon, and removes and adds
 * whole footprints. */
extern const baseline BASELINE_RAY_SWEEP;
/* These two baselines remove and add whole discs. The compiler vectorises the first, and the
 * second uses explicit vectors. */
extern const baseline BASELINE_DISCS;
extern const baseline BASELINE_DISCS_BY_HAND;

/* Returns the ray sweep's footprint from one cell, as a byte for each cell of a square with side
 * 2r + 1. It is valid until the next call. */
const uint8_t *ray_sweep_look(void *state, sightline_cell from);

static inline int32_t baseline_radius(const bench_scene *scene)
{
    return (int32_t)scene->sight.most;
}

#endif
