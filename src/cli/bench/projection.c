#include "cli/bench/projection.h"

#include "cli/bench/rig.h"

static void run_at_once(void *context, void (*task)(void *argument), void *argument)
{
    (void)context;
    task(argument);
}

static sightline_status project(rig *test, workload *load, uint32_t frames, projection *result)
{
    tally growing = {0}; /* the first frames at a new width, which allocate its scratch */
    tally costs = {0};
    sightline_status status = sightline_pool_set_threads(load->scene.world.pool, result->cores);
    if (status == SIGHTLINE_OK) {
        status = rig_play(test, load, 2, &growing);
    }
    if (status == SIGHTLINE_OK) {
        status = rig_play(test, load, frames, &costs);
    }
    result->frame_ns = tally_project(&costs, result->cores);
    tally_destroy(&growing);
    tally_destroy(&costs);
    return status;
}

sightline_status project_scene(const scene *played, uint32_t frames, projection all[PROJECTIONS])
{
    static const uint32_t CORES[PROJECTIONS] = {8, 16, 64};
    sightline_pool_options alone = sightline_pool_defaults();
    alone.job_system.submit = run_at_once;
    scene timed = *played;
    timed.world.time_jobs = true;
    workload load = {0};
    rig test = {0};
    sightline_status status = sightline_pool_create(&alone, &timed.world.pool);
    if (status == SIGHTLINE_OK) {
        status = rig_start(&test, &load, &timed);
    }
    for (int i = 0; i < PROJECTIONS && status == SIGHTLINE_OK; i++) {
        all[i].cores = CORES[i];
        status = project(&test, &load, frames, &all[i]);
    }
    rig_close(&test);
    workload_destroy(&load);
    sightline_pool_destroy(timed.world.pool);
    return status;
}
