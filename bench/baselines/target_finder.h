/* A target finder is a way in which servers find every unit's nearest enemy without this library's
 * queries. Every finder assumes a cell size of 1. `open` returns the finder's state, and `close`
 * frees it. This header is read as C and as C++. */
#ifndef BENCH_BASELINES_TARGET_FINDER_H
#define BENCH_BASELINES_TARGET_FINDER_H

#include "cli/bench/workload.h"

#define NO_TARGET UINT32_MAX

/* Each array has one entry for each unit of the workload. */
typedef struct target_frame {
    const sightline_point *positions;
    /* A finder that reads the fog gets a world that has made the frame, and its handles. */
    const sightline_world *world;
    const sightline_actor *actors;
    uint32_t *targets; /* The finder writes the index of each unit's target here, or NO_TARGET. */
} target_frame;

typedef struct target_finder {
    const char *name;
    bool reads_fog;
    void *(*open)(const workload *load);
    void (*find)(void *state, const target_frame *frame);
    void (*close)(void *state);
} target_finder;

/* This finder uses each unit's own eyes, for the armies on flat ground. It builds nanoflann's k-d
 * tree in every frame, and casts an exact ray for each candidate that is nearer than the best. */
extern const target_finder FINDER_NANOFLANN;
/* This finder uses the team's eyes, and needs a scene with `within`. In every frame it fills a grid
 * for each team with the enemies that the team sees. */
extern const target_finder FINDER_TEAM_GRIDS;

#endif
