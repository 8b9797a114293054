/* The output of --profile: the time of each phase and job, on each thread. */
#include "cli/common/chrome_trace.h"
#include "cli/run/observers.h"

typedef struct profile_output {
    const char *path;
    output_file *file;
    chrome_trace trace;
} profile_output;

static bool begin(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    profile_output *self = state;
    self->file = output_set_open(outputs, "profile", self->path, error);
    if (self->file == NULL) {
        return false;
    }
    sightline_profiler profiler = chrome_trace_begin(&self->trace, self->file->stream);
    return check_status(sightline_world_set_profiler(game->world, &profiler), "profile", error);
}

static bool end(void *state, const game_state *game, cli_error *error)
{
    profile_output *self = state;
    (void)sightline_world_set_profiler(game->world, NULL);
    chrome_trace_end(&self->trace);
    return output_check(self->file, error);
}

static const option_spec flags[] = {{"profile", "FILE",
                                     "the time of each phase and job, as a Chrome trace",
                                     option_parse_text, OPTION_MEMBER(profile_output, path), 0, 0},
                                    {0}};

const observer profile_observer = {
    .flags = flags, .state_size = sizeof(profile_output), .begin = begin, .end = end};
