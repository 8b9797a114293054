/* sightline bench */
#include "cli/bench/plan.h"
#include "cli/bench/result.h"
#include "cli/bench/subprocess.h"
#include "cli/common/array.h"
#include "cli/common/output.h"
#include "cli/subcommands.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { PROJECTED_SHARE = 20 }; /* a projection plays one frame for so many of the run */

static const char usage[] =
    "Usage: sightline bench [--map FILE | --grid WxH] [FLAGS]\n\n"
    "Times units that wander over a map (default: an empty grid of 1024 x 1024). A frame is\n"
    "handing in the moves, the step, and every team's deltas. With lists, such as\n"
    "--threads 1,2,4, every combination is run. The default is a thread for each processor.\n";

typedef struct bench {
    plan runs;
    bool json;
    size_t present;
    cli_error *error; /* shared with the process of each run */
} bench;

static const option_spec output_fields[] = {{"json", NULL,
                                             "print one object on one line for each run",
                                             option_parse_bool, OPTION_MEMBER(bench, json), 0, 0},
                                            {0}};

static bool print_result(const bench *self, figures *result)
{
    if (self->json) {
        return figures_print_json(result, self->error);
    }
    if (self->runs.scene_count == 1) {
        figures_print(result);
        return true;
    }
    if (self->present == 0) {
        figures_print_heading();
    }
    figures_print_row(result);
    return true;
}

static int run_present(void *context)
{
    const bench *self = context;
    const scene *played = &self->runs.scenes[self->present];
    figures result = {.played = played};
    sightline_status status = rig_run(played, self->runs.frames, &result.costs, &result.outcome);
    result.peak_mb = apart_peak_mb();
    /* Wider pools take more scratch: a budget that they pass costs only the projection. */
    result.has_projection = status == SIGHTLINE_OK && self->runs.scene_count == 1 &&
                            project_scene(played, self->runs.frames / PROJECTED_SHARE + 1,
                                          result.projected) == SIGHTLINE_OK;
    output_file standard;
    if (check_status(status, "run the benchmark", self->error) && print_result(self, &result) &&
        output_open(&standard, "-", self->error)) {
        output_flush(&standard, self->error);
    }
    tally_destroy(&result.costs);
    return self->error->exit_status;
}

static void run_each(bench *self, cli_error *error)
{
    self->error =
        mmap(NULL, sizeof *error, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self->error == MAP_FAILED) {
        error_out_of_memory(error);
        return;
    }
    for (; self->present < self->runs.scene_count && error->exit_status == 0; self->present++) {
        int status = apart_run(run_present, self).exit_status;
        *error = *self->error;
        if (status < 0) {
            error_failure(error, "cannot start a process: %s", strerror(errno));
        } else if (status != error->exit_status) {
            error_failure(error, "the benchmark's process ended with status %d", status);
        }
    }
    munmap(self->error, sizeof *error);
}

void subcommand_bench(int argc, char **argv, cli_error *error)
{
    bench self = {0};
    flag_group groups[PLAN_GROUPS + 1];
    plan_start(&self.runs, groups);
    groups[PLAN_GROUPS] = (flag_group){NULL, output_fields, &self, NULL, 0};
    command_line line = {usage, groups, COUNT_OF(groups), NULL};
    if (flags_parse(&line, argc, argv, error) && plan_expand(&self.runs, error) &&
        plan_load_ground(&self.runs, error)) {
        run_each(&self, error);
    }
    plan_free(&self.runs);
}
