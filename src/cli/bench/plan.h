/* A plan turns the flags of `sightline bench` and `sightline tune` into scenes. Some flags take
 * lists, and each combination of their values is one scene. The plan owns the scenes and their
 * terrain. */
#ifndef CLI_BENCH_PLAN_H
#define CLI_BENCH_PLAN_H

#include "cli/bench/scene.h"

/* An axis is a flag that takes a list. The last axis changes fastest from scene to scene. */
enum {
    AXIS_UNITS,
    AXIS_TEAMS,
    AXIS_SIGHT,
    AXIS_MOVING,
    AXIS_LAYOUT,
    AXIS_THREADS,
    AXIS_JOB_SIZE,
    AXIS_COUNT
};

enum { PLAN_GROUPS = 3, MAX_SCENES = 10000, MAX_FRAMES = 10000000 };

typedef struct bench_plan {
    world_settings world;
    /* Each list is the text of its flag, or NULL if the flag was not given. */
    const char *lists[AXIS_COUNT];
    option_spec list_options[AXIS_COUNT + 1];
    workload_kind workload;
    target_eyes targets;
    double within;
    uint32_t eye, tile, frames;
    uint64_t seed;
    terrain_data terrain;
    bench_scene *scenes;
    size_t scene_count;
} bench_plan;

/* Sets the defaults, and fills `groups` with the plan's flags. They point into `self`, which
 * must not move afterwards. */
void plan_init(bench_plan *self, flag_group groups[PLAN_GROUPS]);

/* Returns the flags of some axes only. `axes` has the OPTION_BIT of each. */
flag_group plan_list_flags(bench_plan *self, uint64_t axes);

/* Creates `scenes` from the lists, and checks all of them, so that no run starts if one is
 * invalid. */
bool plan_expand(bench_plan *self, cli_error *error);

/* Loads the terrain, to which all the scenes point. */
bool plan_load_terrain(bench_plan *self, cli_error *error);

void plan_free(bench_plan *self);

#endif
