/* Everything that decides one benchmark: the terrain, the units and the world's options. */
#ifndef CLI_BENCH_SCENE_H
#define CLI_BENCH_SCENE_H

#include "cli/bench/bench_terrain.h"

typedef enum layout {
    LAYOUT_SCATTERED, /* evenly over all free cells */
    LAYOUT_BATTLE     /* two to a free cell, in a square that they never leave */
} layout;

/* In world units. If both ends are whole, so is every unit's sight. */
typedef struct sight_range {
    double least, most;
} sight_range;

typedef struct scene {
    const terrain_data *ground; /* with both layers */
    uint32_t units;
    uint32_t eye;
    sight_range sight;
    double moving; /* percent of the units, each frame */
    layout layout;
    uint64_t seed;
    sightline_world_options world; /* without `map`, one is made from `ground` */
    bool has_pairs;
    sightline_pair_options pairs;
} scene;

static inline scene scene_defaults(const terrain_data *ground)
{
    return (scene){.ground = ground,
                   .units = 10000,
                   .eye = 1,
                   .sight = {12, 12},
                   .moving = 100,
                   .seed = 1,
                   .world = sightline_world_defaults(0, 0),
                   .pairs = sightline_pair_defaults()};
}

#endif
