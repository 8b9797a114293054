#include "harness/scenes.h"

#include "cli/bench/subprocess.h"
#include "harness/fatal.h"
#include "harness/options.h"

bench_scene scene_game(const bench_map *map, workload_kind kind, uint32_t units)
{
    bench_scene scene = scene_of_workload(&map->terrain, kind);
    scene.units = units;
    scene.world.teams = 8;
    scene.world.threads = 1;
    scene.world.job_size = options.given.world.job_size;
    scene.world.simd = options.given.world.simd;
    return scene;
}

bench_scene scene_crowd(const bench_map *map, uint32_t units)
{
    return scene_game(map, WORKLOAD_WANDER, units);
}

void scene_keep_enemy_pairs(bench_scene *scene, uint32_t response)
{
    scene->has_pairs = true;
    scene->pairs.response = response;
    scene->pairs.who = SIGHTLINE_PAIR_WHO_ENEMIES;
    scene->pairs.rules =
        scene->workload == WORKLOAD_MATCH ? SIGHTLINE_PAIR_RULES_GAME : SIGHTLINE_PAIR_RULES_SIGHT;
}

bench_scene scene_small_match(const bench_map *map)
{
    bench_scene scene = scene_crowd(map, 200);
    scene.world.teams = 2;
    scene.moving = 10;
    return scene;
}

typedef struct memory_run {
    const bench_scene *scene;
    uint32_t frames;
} memory_run;

static int play_in_child(void *context)
{
    const memory_run *run = context;
    frame_stats stats = {0};
    driver_outcome outcome;
    must_succeed(driver_run(run->scene, run->frames, &stats, &outcome), "measuring memory");
    frame_stats_destroy(&stats);
    return 0;
}

double scene_peak_mb(const bench_scene *scene, uint32_t frames)
{
    subprocess_result result = subprocess_run(play_in_child, &(memory_run){scene, frames});
    if (result.exit_status != 0) {
        fatal("the process that measures memory failed");
    }
    return result.peak_mb;
}
