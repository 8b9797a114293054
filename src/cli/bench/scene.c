#include "cli/bench/scene.h"

bench_scene scene_defaults(const terrain_data *terrain)
{
    return (bench_scene){.terrain = terrain,
                         .units = 10000,
                         .eye = 1,
                         .sight = {12, 12},
                         .moving = 100,
                         .seed = 1,
                         .world = sightline_world_defaults(0, 0),
                         .pairs = sightline_pair_defaults()};
}

bench_scene scene_of_workload(const terrain_data *terrain, workload_kind workload)
{
    bench_scene scene = scene_defaults(terrain);
    scene.workload = workload;
    if (workload != WORKLOAD_WANDER) {
        scene.world.teams = 8;
        scene.sight = (sight_range){6, 20};
    }
    return scene;
}
