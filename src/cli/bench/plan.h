/* The flags that describe generated units. Some take lists, and every combination is a scene. */
#ifndef CLI_BENCH_PLAN_H
#define CLI_BENCH_PLAN_H

#include "cli/bench/scene.h"

/* The flags that take lists. The last one changes fastest from scene to scene. */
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

typedef struct plan {
    world_settings world;
    const char *lists[AXIS_COUNT]; /* as typed; NULL if not given */
    option_spec list_fields[AXIS_COUNT + 1];
    uint32_t eye, tile, frames;
    uint64_t seed;
    terrain_data ground;
    scene *scenes;
    size_t scene_count;
} plan;

/* Sets the defaults, and gives the flags that fill in `self`, which must then not move. */
void plan_start(plan *self, flag_group groups[PLAN_GROUPS]);

/* The flags of just these axes, as OPTION_BIT bits. */
flag_group plan_list_flags(plan *self, uint64_t axes);

/* Makes `scenes` from the lists, and checks every one before any is run. */
bool plan_expand(plan *self, cli_error *error);

/* Loads `ground`, which the scenes point to. */
bool plan_load_ground(plan *self, cli_error *error);

void plan_free(plan *self);

#endif
