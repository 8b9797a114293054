#include "harness/scenes.h"

#include "cli/bench/subprocess.h"
#include "harness/fatal.h"
#include "harness/options.h"

scene scene_crowd(const named_terrain *ground, uint32_t units)
{
    scene played = scene_defaults(&ground->cells);
    played.units = units;
    played.world.teams = 8;
    played.world.threads = 1;
    played.world.job_size = options.given.world.job_size;
    played.world.simd = options.given.world.simd;
    return played;
}

scene scene_match(const named_terrain *ground)
{
    scene played = scene_crowd(ground, 200);
    played.world.teams = 2;
    played.moving = 10;
    return played;
}

typedef struct lone_run {
    const scene *played;
    uint32_t frames;
} lone_run;

static int play_alone(void *context)
{
    const lone_run *run = context;
    tally costs = {0};
    rig_outcome outcome;
    must(rig_run(run->played, run->frames, &costs, &outcome), "measuring memory");
    tally_destroy(&costs);
    return 0;
}

double scene_peak_mb(const scene *played, uint32_t frames)
{
    apart_result result = apart_run(play_alone, &(lone_run){played, frames});
    if (result.exit_status != 0) {
        give_up("the process that measures memory failed");
    }
    return result.peak_mb;
}
