#include "cli/bench/projection.h"

#include "cli/bench/driver.h"
#include "cli/bench/timeline.h"
#include "platform/assert.h"

#include <math.h>

static const uint32_t CORES[PROJECTIONS] = {8, 16, 64};

/* The first frames with more threads allocate scratch memory, so they are not used. */
enum { WARM_UP_FRAMES = 2, MAX_PROFILED_FRAMES = 15 };

/* Nearly every long round has a job that is interrupted, which then looks like its longest. So the
 * same frames are played this many times, and each job counts with its shortest time. */
enum { REPETITIONS = 3 };

typedef struct profiler {
    bench_scene scene;
    uint32_t frames;
    timeline recording;
    timeline fastest[PROJECTIONS][MAX_PROFILED_FRAMES];
} profiler;

/* A task that runs inside `submit` leaves its work to the caller, so with this job system every job
 * runs on the calling thread, and in the same order in each repetition. */
static void run_task(void *context, void (*task)(void *argument), void *argument)
{
    (void)context;
    task(argument);
}

static sightline_status record_frame(bench_driver *driver, workload *load, timeline *recording)
{
    workload_advance(load);
    driver_prepare_moves(driver, load);
    timeline_start(recording);
    sightline_status status = driver_tick(driver, load, &(frame_cost){0});
    return timeline_stop(recording) ? status : SIGHTLINE_ERROR_MEMORY;
}

/* Plays the scene from its start, first for the fewest cores and last for the most. */
static sightline_status play_repetition(profiler *self)
{
    sightline_pool *pool = self->scene.world.pool;
    workload load;
    bench_driver driver;
    sightline_status status = driver_start(&driver, &load, &self->scene);
    for (size_t i = 0; i < PROJECTIONS && status == SIGHTLINE_OK; i++) {
        status = sightline_pool_set_threads(pool, CORES[i]);
        for (uint32_t frame = 0; frame < WARM_UP_FRAMES + self->frames && status == SIGHTLINE_OK;
             frame++) {
            status = record_frame(&driver, &load, &self->recording);
            if (status == SIGHTLINE_OK && frame >= WARM_UP_FRAMES) {
                timeline_keep_fastest(&self->fastest[i][frame - WARM_UP_FRAMES], &self->recording);
            }
        }
    }
    driver_close(&driver);
    workload_destroy(&load);
    return status == SIGHTLINE_OK ? sightline_pool_set_threads(pool, 1) : status;
}

static frame_profile median_profile(const timeline *timelines, uint32_t frames, uint32_t cores)
{
    uint64_t serial[MAX_PROFILED_FRAMES];
    uint64_t jobs[MAX_PROFILED_FRAMES];
    uint64_t longest[MAX_PROFILED_FRAMES];
    for (uint32_t i = 0; i < frames; i++) {
        timeline_totals totals = timeline_sum(&timelines[i]);
        serial[i] = totals.serial_ns;
        jobs[i] = totals.jobs_ns;
        longest[i] = totals.longest_jobs_ns;
    }
    return (frame_profile){cores, percentile(serial, frames, 50), percentile(jobs, frames, 50),
                           percentile(longest, frames, 50)};
}

sightline_status project_scene(const bench_scene *scene, uint32_t frames,
                               frame_profile results[PROJECTIONS])
{
    profiler self = {.scene = *scene,
                     .frames = frames < MAX_PROFILED_FRAMES ? frames : MAX_PROFILED_FRAMES};
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 1;
    options.job_system.submit = run_task;
    sightline_status status = sightline_pool_create(&options, &self.scene.world.pool);
    if (status == SIGHTLINE_OK) {
        sightline_profiler marker = timeline_profiler(&self.recording);
        status = sightline_pool_set_profiler(self.scene.world.pool, &marker);
    }
    for (uint32_t i = 0; i < REPETITIONS && status == SIGHTLINE_OK; i++) {
        status = play_repetition(&self);
    }
    for (size_t i = 0; i < PROJECTIONS; i++) {
        results[i] = median_profile(self.fastest[i], self.frames, CORES[i]);
        for (uint32_t frame = 0; frame < self.frames; frame++) {
            timeline_destroy(&self.fastest[i][frame]);
        }
    }
    timeline_destroy(&self.recording);
    sightline_pool_destroy(self.scene.world.pool);
    return status;
}

double profile_projected_ns(const frame_profile *profile)
{
    SL_ASSERT(profile->cores > 0);
    return profile->serial_ns + fmax(profile->jobs_ns / profile->cores, profile->longest_jobs_ns);
}

double profile_parallelism(const frame_profile *profile)
{
    return (profile->serial_ns + profile->jobs_ns) /
           fmax(profile->serial_ns + profile->longest_jobs_ns, 1);
}
