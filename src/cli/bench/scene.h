/* A scene is everything that defines one benchmark: the terrain, the units and the world's
 * options. It is a plain value, and borrows its terrain. */
#ifndef CLI_BENCH_SCENE_H
#define CLI_BENCH_SCENE_H

#include "cli/bench/bench_terrain.h"

typedef enum workload_kind {
    WORKLOAD_WANDER, /* Units step from cell to cell at random, and no rule is on. */
    WORKLOAD_ARMIES, /* Bases stand and formations march, and no rule is on. */
    WORKLOAD_MATCH   /* The full match is the armies with the rules of match_rules.h. */
} workload_kind;

/* This chooses by whose eyes every actor looks for its nearest enemy after each step. */
typedef enum target_eyes { TARGETS_NONE, TARGETS_OWN, TARGETS_TEAM } target_eyes;

typedef enum unit_layout {
    LAYOUT_SCATTERED, /* The units are spread evenly over all free cells. */
    LAYOUT_BATTLE     /* The units stay in a square, two to a free cell. */
} unit_layout;

/* The range is in world units. If both ends are whole numbers, so is every unit's sight. */
typedef struct sight_range {
    double least, most;
} sight_range;

typedef struct bench_scene {
    const terrain_data *terrain; /* The terrain must have both walls and heights. */
    workload_kind workload;
    uint32_t units;
    uint32_t eye;
    sight_range sight;
    double moving;      /* This percentage of wandering units moves in each frame. */
    unit_layout layout; /* Only wandering units have a layout. */
    target_eyes targets;
    double within; /* A target is at most this many world units away. 0 means no limit. */
    uint64_t seed;
    sightline_world_options world; /* If `world.map` is NULL, a map is made from `terrain`. */
    bool has_pairs;
    sightline_pair_options pairs;
} bench_scene;

bench_scene scene_defaults(const terrain_data *terrain);

/* Returns the defaults of a workload. The armies and the full match have 8 teams, and sight 6 to
 * 20. */
bench_scene scene_of_workload(const terrain_data *terrain, workload_kind workload);

#endif
