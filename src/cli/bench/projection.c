#include "cli/bench/projection.h"

#include "cli/bench/driver.h"
#include "platform/clock.h"

/* This job system runs each task at once on the calling thread, and adds its nanoseconds to the
 * sum at `context`. */
static void run_task_inline(void *context, void (*task)(void *argument), void *argument)
{
    uint64_t *task_ns = context;
    /* A task may submit other tasks, which must not be counted twice. */
    uint64_t before = *task_ns;
    uint64_t start = sl_now_ns();
    task(argument);
    *task_ns = before + (sl_now_ns() - start);
}

/* Plays one frame, to measure which fraction of submitting the moves runs as jobs of the
 * pool. */
static sightline_status measure_submission(bench_driver *driver, workload *load,
                                           const uint64_t *task_ns, double *fraction)
{
    workload_advance(load);
    driver_prepare_moves(driver, load);
    uint64_t before = *task_ns;
    uint64_t start = sl_now_ns();
    sightline_status status = driver_submit_moves(driver, load);
    *fraction = ratio_or_zero(*task_ns - before, sl_now_ns() - start);
    return status == SIGHTLINE_OK ? sightline_world_step(driver->world) : status;
}

static sightline_status project(bench_driver *driver, workload *load, uint32_t frames,
                                const uint64_t *task_ns, projection *result)
{
    /* The first frames with more threads allocate scratch, so they are not used. */
    frame_stats warm_up = {0};
    frame_stats stats = {0};
    sightline_status status = sightline_pool_set_threads(load->scene.world.pool, result->cores);
    if (status == SIGHTLINE_OK) {
        status = driver_play(driver, load, 2, &warm_up);
    }
    if (status == SIGHTLINE_OK) {
        status = driver_play(driver, load, frames, &stats);
    }
    double submit_fraction = 0;
    if (status == SIGHTLINE_OK) {
        status = measure_submission(driver, load, task_ns, &submit_fraction);
    }
    result->frame_ns = frame_stats_project(&stats, submit_fraction, result->cores);
    frame_stats_destroy(&warm_up);
    frame_stats_destroy(&stats);
    return status;
}

sightline_status project_scene(const bench_scene *scene, uint32_t frames,
                               projection results[PROJECTIONS])
{
    static const uint32_t CORES[PROJECTIONS] = {8, 16, 64};
    sightline_pool_options pool_options = sightline_pool_defaults();
    uint64_t task_ns = 0;
    pool_options.job_system = (sightline_job_system){run_task_inline, &task_ns};
    bench_scene timed = *scene;
    timed.world.time_jobs = true;
    workload load = {0};
    bench_driver driver = {0};
    sightline_status status = sightline_pool_create(&pool_options, &timed.world.pool);
    if (status == SIGHTLINE_OK) {
        status = driver_start(&driver, &load, &timed);
    }
    for (int i = 0; i < PROJECTIONS && status == SIGHTLINE_OK; i++) {
        results[i].cores = CORES[i];
        status = project(&driver, &load, frames, &task_ns, &results[i]);
    }
    driver_close(&driver);
    workload_destroy(&load);
    sightline_pool_destroy(timed.world.pool);
    return status;
}
