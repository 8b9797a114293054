#include "cli/bench/projection.h"

#include "cli/bench/driver.h"
#include "platform/assert.h"
#include "platform/clock.h"

#include <math.h>
#include <stdlib.h>

/* The library times the jobs of a step, but not those of a batch of moves or of queries. A batch is
 * serial until it first asks the pool for a helper, and the rest of it counts as jobs of these
 * sizes. actors.h says that moves are split from about twice MOVES_PER_JOB. */
enum { MOVES_PER_JOB = 8192, MIN_ASKERS_PER_JOB = 64, QUERY_JOBS_PER_CORE = 4 };

/* The first frames with more threads allocate scratch memory, so they are not used. */
enum { WARM_UP_FRAMES = 2 };

typedef struct profiler {
    workload load;
    bench_driver driver;
    uint64_t first_help_ns; /* The current call first asked for a helper at this time, or 0. */
} profiler;

typedef struct frame_sample {
    uint64_t ns, jobs_ns, longest_jobs_ns;
} frame_sample;

/* A task that runs inside `submit` leaves its work to the caller, so with this job system every job
 * runs on the calling thread. */
static void note_and_run_task(void *context, void (*task)(void *argument), void *argument)
{
    profiler *self = context;
    if (self->first_help_ns == 0) {
        self->first_help_ns = sl_now_ns();
    }
    task(argument);
}

/* Adds a batch call that began at `start` and has just ended, and returns the time of its jobs. */
static uint64_t add_batch(profiler *self, uint64_t start, frame_sample *sample)
{
    uint64_t end = sl_now_ns();
    uint64_t jobs_ns = self->first_help_ns != 0 ? end - self->first_help_ns : 0;
    sample->ns += end - start;
    sample->jobs_ns += jobs_ns;
    return jobs_ns;
}

/* All moves cost about the same, so a job takes its share of the time. */
static sightline_status sample_moves(profiler *self, frame_sample *sample)
{
    driver_prepare_moves(&self->driver, &self->load);
    self->first_help_ns = 0;
    uint64_t start = sl_now_ns();
    sightline_status status = driver_submit_moves(&self->driver, &self->load);
    uint64_t jobs_ns = add_batch(self, start, sample);
    uint32_t jobs = driver_batch_size(&self->load) / MOVES_PER_JOB;
    sample->longest_jobs_ns += jobs > 1 ? jobs_ns / jobs : jobs_ns;
    return status;
}

static sightline_status sample_step(profiler *self, frame_sample *sample)
{
    uint64_t start = sl_now_ns();
    sightline_status status = sightline_world_step(self->driver.world);
    if (status == SIGHTLINE_OK) {
        status = driver_fetch_deltas(&self->driver, &self->load, &(frame_cost){0});
    }
    sample->ns += sl_now_ns() - start;
    sightline_stats stats = {0};
    if (status == SIGHTLINE_OK) {
        status = sightline_world_stats(self->driver.world, &stats);
    }
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        sample->jobs_ns += stats.phase_ns[phase];
    }
    sample->jobs_ns -= stats.serial_ns;
    sample->longest_jobs_ns += stats.longest_jobs_ns;
    return status;
}

/* Askers differ in cost, so the batch is asked again in slices, and the slowest slice stands for
 * the longest job. It includes whatever a call costs however few its askers are. */
static sightline_status sample_targets(profiler *self, uint32_t cores, frame_sample *sample)
{
    uint32_t units = self->load.scene.units;
    self->first_help_ns = 0;
    uint64_t start = sl_now_ns();
    sightline_status status = driver_find_targets(&self->driver, &self->load, 0, units);
    uint64_t jobs_ns = add_batch(self, start, sample);

    uint32_t slice = units / (cores * QUERY_JOBS_PER_CORE) + 1;
    slice = slice > MIN_ASKERS_PER_JOB ? slice : MIN_ASKERS_PER_JOB;
    uint64_t longest = 0;
    for (uint32_t first = 0; first < units && status == SIGHTLINE_OK; first += slice) {
        start = sl_now_ns();
        status = driver_find_targets(&self->driver, &self->load, first,
                                     slice < units - first ? slice : units - first);
        uint64_t ns = sl_now_ns() - start;
        longest = ns > longest ? ns : longest;
    }
    sample->longest_jobs_ns += longest < jobs_ns ? longest : jobs_ns;
    return status;
}

static sightline_status sample_frame(profiler *self, uint32_t cores, frame_sample *sample)
{
    workload_advance(&self->load);
    sightline_status status = sample_moves(self, sample);
    if (status == SIGHTLINE_OK) {
        status = sample_step(self, sample);
    }
    if (status == SIGHTLINE_OK && self->load.scene.targets != TARGETS_NONE) {
        status = sample_targets(self, cores, sample);
    }
    return status;
}

static sightline_status profile(profiler *self, uint32_t cores, uint32_t frames,
                                frame_profile *result)
{
    uint64_t *serial = calloc(3 * (size_t)frames, sizeof *serial);
    if (!serial) {
        return SIGHTLINE_ERROR_MEMORY;
    }
    uint64_t *jobs = serial + frames;
    uint64_t *longest = jobs + frames;
    sightline_status status = sightline_pool_set_threads(self->load.scene.world.pool, cores);
    for (uint32_t i = 0; i < WARM_UP_FRAMES && status == SIGHTLINE_OK; i++) {
        status = sample_frame(self, cores, &(frame_sample){0});
    }
    for (uint32_t i = 0; i < frames && status == SIGHTLINE_OK; i++) {
        frame_sample sample = {0};
        status = sample_frame(self, cores, &sample);
        serial[i] = sample.ns - sample.jobs_ns;
        jobs[i] = sample.jobs_ns;
        longest[i] = sample.longest_jobs_ns;
    }
    *result = (frame_profile){cores, percentile(serial, frames, 50), percentile(jobs, frames, 50),
                              percentile(longest, frames, 50)};
    free(serial);
    return status;
}

sightline_status project_scene(const bench_scene *scene, uint32_t frames,
                               frame_profile results[PROJECTIONS])
{
    static const uint32_t CORES[PROJECTIONS] = {8, 16, 64};
    profiler self = {0};
    sightline_pool_options pool_options = sightline_pool_defaults();
    pool_options.job_system = (sightline_job_system){note_and_run_task, &self};
    bench_scene timed = *scene;
    timed.world.time_jobs = true;
    sightline_status status = sightline_pool_create(&pool_options, &timed.world.pool);
    if (status == SIGHTLINE_OK) {
        status = driver_start(&self.driver, &self.load, &timed);
    }
    for (int i = 0; i < PROJECTIONS && status == SIGHTLINE_OK; i++) {
        status = profile(&self, CORES[i], frames, &results[i]);
    }
    driver_close(&self.driver);
    workload_destroy(&self.load);
    sightline_pool_destroy(timed.world.pool);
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
