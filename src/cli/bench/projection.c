#include "cli/bench/projection.h"

#include "cli/bench/driver.h"
#include "platform/clock.h"

/* `context` is the sum of the tasks' nanoseconds. */
static void run_at_once(void *context, void (*task)(void *argument), void *argument)
{
    uint64_t *task_ns = context;
    uint64_t before = *task_ns; /* a task may submit others */
    uint64_t start = sl_now_ns();
    task(argument);
    *task_ns = before + (sl_now_ns() - start);
}

/* Plays one frame to find the share of handing in the moves that the pool's jobs take. */
static sightline_status measure_hand_in(rig *test, workload *load, const uint64_t *task_ns,
                                        double *share)
{
    workload_advance(load);
    rig_gather(test, load);
    uint64_t before = *task_ns;
    uint64_t start = sl_now_ns();
    sightline_status status = rig_hand_in(test, load);
    *share = tally_ratio(*task_ns - before, sl_now_ns() - start);
    return status == SIGHTLINE_OK ? sightline_world_step(test->world) : status;
}

static sightline_status project(rig *test, workload *load, uint32_t frames, const uint64_t *task_ns,
                                projection *result)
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
    double hand_in_share = 0;
    if (status == SIGHTLINE_OK) {
        status = measure_hand_in(test, load, task_ns, &hand_in_share);
    }
    result->frame_ns = tally_project(&costs, hand_in_share, result->cores);
    tally_destroy(&growing);
    tally_destroy(&costs);
    return status;
}

sightline_status project_scene(const scene *played, uint32_t frames, projection all[PROJECTIONS])
{
    static const uint32_t CORES[PROJECTIONS] = {8, 16, 64};
    sightline_pool_options alone = sightline_pool_defaults();
    uint64_t task_ns = 0;
    alone.job_system = (sightline_job_system){run_at_once, &task_ns};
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
        status = project(&test, &load, frames, &task_ns, &all[i]);
    }
    rig_close(&test);
    workload_destroy(&load);
    sightline_pool_destroy(timed.world.pool);
    return status;
}
