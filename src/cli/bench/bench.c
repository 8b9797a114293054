/* This file is the `sightline bench` command. It runs each scene of the plan in a process of its
 * own, so that each has its own peak memory, and prints the results. */
#include "cli/bench/plan.h"
#include "cli/bench/result.h"
#include "cli/bench/subprocess.h"
#include "cli/common/array.h"
#include "cli/common/chrome_trace.h"
#include "cli/common/output.h"
#include "cli/common/process_memory.h"
#include "cli/subcommands.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

/* A projection plays one frame for every so many frames of the timed run. */
enum { FRAMES_PER_PROJECTED_FRAME = 20 };

static const char usage[] =
    "Usage: sightline bench [--map FILE | --grid WxH] [FLAGS]\n\n"
    "Times generated units on a map. They wander, or march as armies between their bases, or play\n"
    "the full match: the armies with alliances, aircraft, stealth, radar and large buildings. The\n"
    "default map has 1024 x 1024 cells, and is empty for wander and has islands for the others.\n"
    "A frame is submitting the moves, the step, every team's deltas, and the targets. With lists,\n"
    "such as --threads 1,2,4, every combination is run. The default is a thread for each "
    "processor.\n";

typedef struct bench_command {
    bench_plan plan;
    bool json;
    const char *profile_path;
    size_t scene_index;
    cli_error *error; /* The error is in shared memory, so that a scene's process can report it. */
} bench_command;

static const option_spec output_options[] = {
    {"json", NULL, "print one object on one line for each run", option_parse_bool,
     OPTION_MEMBER(bench_command, json), 0, 0},
    {"profile", "FILE", "the time of each phase and job of one run, as a Chrome trace",
     option_parse_text, OPTION_MEMBER(bench_command, profile_path), 0, 0},
    {0}};

static bool print_result(const bench_command *self, bench_result *result)
{
    if (self->json) {
        return result_print_json(result, self->error);
    }
    if (self->plan.scene_count == 1) {
        result_print(result);
        return true;
    }
    if (self->scene_index == 0) {
        result_print_heading();
    }
    result_print_row(result);
    return true;
}

/* Plays the scene once more for the profile, so that writing it does not slow the timed run. */
static bool write_profile(const bench_command *self, bench_scene scene)
{
    output_file file = {0};
    bool ok = output_open(&file, self->profile_path, self->error);
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = scene.world.threads;
    ok = ok && check_status(sightline_pool_create(&options, &scene.world.pool), "start the threads",
                            self->error);
    if (ok) {
        chrome_trace trace;
        sightline_profiler profiler = chrome_trace_begin(&trace, file.stream);
        (void)sightline_pool_set_profiler(scene.world.pool, &profiler);
        bench_result result = {0};
        sightline_status status =
            driver_run(&scene, self->plan.frames, &result.stats, &result.outcome);
        chrome_trace_end(&trace);
        ok = check_status(status, "profile", self->error) && output_commit(&file, self->error);
        frame_stats_destroy(&result.stats);
        sightline_pool_destroy(scene.world.pool);
    }
    output_close(&file);
    return ok;
}

static int run_scene(void *context)
{
    const bench_command *self = context;
    const bench_scene *scene = &self->plan.scenes[self->scene_index];
    bench_result result = {.scene = scene};
    sightline_status status = driver_run(scene, self->plan.frames, &result.stats, &result.outcome);
    result.peak_mb = process_peak_mb();
    /* Pools with more threads need more scratch memory. If that exceeds the budget, only the
     * projection is left out. */
    result.has_projection = status == SIGHTLINE_OK && self->plan.scene_count == 1 &&
                            project_scene(scene, self->plan.frames / FRAMES_PER_PROJECTED_FRAME + 1,
                                          result.projected) == SIGHTLINE_OK;
    if (check_status(status, "run the benchmark", self->error) &&
        (self->profile_path == NULL || write_profile(self, *scene)) &&
        print_result(self, &result)) {
        output_flush_stdout(self->error);
    }
    frame_stats_destroy(&result.stats);
    return self->error->exit_status;
}

static void run_all_scenes(bench_command *self, cli_error *error)
{
    self->error =
        mmap(NULL, sizeof *error, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self->error == MAP_FAILED) {
        error_out_of_memory(error);
        return;
    }
    for (; self->scene_index < self->plan.scene_count && error->exit_status == 0;
         self->scene_index++) {
        int status = subprocess_run(run_scene, self).exit_status;
        *error = *self->error;
        if (status < 0) {
            error_failure(error, "cannot start a process: %s", strerror(errno));
        } else if (status != error->exit_status) {
            error_failure(error, "the benchmark's process ended with status %d", status);
        }
    }
    munmap(self->error, sizeof *error);
}

static bool check_profile(const bench_command *self, cli_error *error)
{
    if (self->profile_path == NULL) {
        return true;
    }
    if (self->plan.scene_count > 1) {
        return error_bad_input(error, "--profile takes one run, and the lists give %zu",
                               self->plan.scene_count);
    }
    const char *inputs[] = {self->plan.world.map, self->plan.world.heightmap};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (inputs[i] != NULL && output_would_overwrite(self->profile_path, inputs[i])) {
            return error_bad_input(error, "--profile %s would overwrite an input of this run",
                                   self->profile_path);
        }
    }
    return strcmp(self->profile_path, "-") != 0 ||
           error_bad_input(error,
                           "--profile needs a file, since the results go to standard output");
}

void subcommand_bench(int argc, char **argv, cli_error *error)
{
    bench_command self = {0};
    flag_group groups[PLAN_GROUPS + 1];
    plan_init(&self.plan, groups);
    groups[PLAN_GROUPS] = (flag_group){NULL, output_options, &self, NULL, 0};
    command_line line = {usage, groups, COUNT_OF(groups), NULL};
    if (flags_parse(&line, argc, argv, error) && plan_expand(&self.plan, error) &&
        check_profile(&self, error) && plan_load_terrain(&self.plan, error)) {
        run_all_scenes(&self, error);
    }
    plan_free(&self.plan);
}
