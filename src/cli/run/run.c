/* The subcommands `run` and `demo`. They play a game, and pass each frame to the observers that the
 * flags ask for. */
#include "cli/common/array.h"
#include "cli/playback/playback.h"
#include "cli/run/demo_scenario.h"
#include "cli/run/observers.h"
#include "cli/show/observers.h"
#include "cli/subcommands.h"

static const char run_usage[] =
    "Usage: sightline run SCENARIO [FLAGS]\n"
    "       sightline run --trace UNITS.csv --grid WxH|--map FILE|--heightmap FILE [FLAGS]\n"
    "       sightline run --replay RECORDING [FLAGS]\n\n"
    "Plays a scenario, a trace of units or a recording, and prints a summary or writes what is\n"
    "asked for. A flag overrides the scenario's setting of the same name.\n";

static const char demo_usage[] = "Usage: sightline demo [FLAGS]\n\n"
                                 "Plays a built-in battle, which needs no files.\n";

/* The observers are called, and their flags are listed, in this order. The save must be the last
 * file to be renamed. Then a run that fails to write another output leaves the old save, and can be
 * played again. */
static const observer *const observers[] = {
    &progress_observer,     &events_observer,  &stats_observer,    &png_observer,
    &html_observer,         &profile_observer, &record_observer,   &save_observer,
    &matrix_table_observer, &summary_observer, &warnings_observer,
};

enum { OBSERVER_COUNT = sizeof observers / sizeof(const observer *) };

static const option_spec load_flags[] = {
    {"load", "FILE", "go on from a save, with its rules and terrain", option_parse_text,
     OPTION_MEMBER(playback_options, load), 0, 0},
    {"replay", "FILE", "play a recording, of --record or of a game's server", option_parse_text,
     OPTION_MEMBER(playback_options, replay), 0, 0},
    {0}};

typedef struct run_context {
    playback_options options;
    void *states[OBSERVER_COUNT];
    uint64_t given_flags[OBSERVER_COUNT];
    size_t active[OBSERVER_COUNT]; /* These are the indices of the observers that run. */
    size_t active_count;
    game_state game;
    output_set outputs;
} run_context;

static bool parse_flags(run_context *self, bool demo, int argc, char **argv, cli_error *error)
{
    flag_group groups[OBSERVER_COUNT + 3];
    size_t count = 0;
    for (size_t i = 0; i < OBSERVER_COUNT; i++) {
        size_t state_size = observers[i]->state_size;
        self->states[i] = state_size > 0 ? calloc(1, state_size) : NULL;
        if (state_size > 0 && self->states[i] == NULL) {
            return error_out_of_memory(error);
        }
        if (observers[i]->flags != NULL) {
            groups[count] = (flag_group){count == 0 ? "Output" : NULL, observers[i]->flags,
                                         self->states[i], &self->given_flags[i], 0};
            count++;
        }
    }
    groups[count] = settings_flags(&self->options.settings);
    groups[count++].omitted = demo ? TERRAIN_SETTINGS | OPTION_BIT(SETTING_BYTE_ORDER) |
                                         OPTION_BIT(SETTING_CELL_SIZE) | OPTION_BIT(SETTING_TEAMS) |
                                         OPTION_BIT(SETTING_ORIGIN) | OPTION_BIT(SETTING_ENCODING) |
                                         OPTION_BIT(SETTING_IGNORE_ALPHA)
                                   : 0;
    if (!demo) {
        groups[count++] = (flag_group){NULL, load_flags, &self->options, NULL, 0};
        groups[count++] = trace_flags(&self->options.trace);
    }
    command_line line = {demo ? demo_usage : run_usage, groups, count,
                         demo ? NULL : &self->options.scenario};
    return flags_parse(&line, argc, argv, error);
}

/* Selects the observers, opens the game, and lets each observer open its files. */
static bool start(run_context *self, cli_error *error)
{
    for (size_t i = 0; i < OBSERVER_COUNT; i++) {
        if (observers[i]->flags != NULL && self->given_flags[i] == 0) {
            continue;
        }
        self->active[self->active_count++] = i;
        if (observers[i]->prepare != NULL) {
            observers[i]->prepare(self->states[i], &self->options);
        }
    }
    if (!playback_open(&self->game, &self->options, error)) {
        return false;
    }
    output_set_init(&self->outputs, &self->options, &self->game);
    for (size_t n = 0; n < self->active_count; n++) {
        size_t i = self->active[n];
        if (observers[i]->begin != NULL &&
            !observers[i]->begin(self->states[i], &self->game, &self->outputs, error)) {
            return false;
        }
    }
    return output_set_check(&self->outputs, error);
}

/* Calls each observer's `frame` callback, or its `end` callback if the game has ended. */
static bool notify_observers(run_context *self, bool ended, cli_error *error)
{
    for (size_t n = 0; n < self->active_count; n++) {
        size_t i = self->active[n];
        observer_callback *callback = ended ? observers[i]->end : observers[i]->frame;
        if (callback != NULL && !callback(self->states[i], &self->game, error)) {
            return false;
        }
    }
    return output_set_check(&self->outputs, error);
}

static bool play(run_context *self, cli_error *error)
{
    if (!start(self, error)) {
        return false;
    }
    read_result result;
    while ((result = playback_next(&self->game, error)) == READ_OK) {
        if (!notify_observers(self, false, error)) {
            return false;
        }
    }
    return result == READ_END && notify_observers(self, true, error) &&
           output_set_commit(&self->outputs, error);
}

static void release(run_context *self)
{
    for (size_t i = 0; i < OBSERVER_COUNT; i++) {
        if (self->states[i] != NULL && observers[i]->release != NULL) {
            observers[i]->release(self->states[i]);
        }
        free(self->states[i]);
    }
    output_set_close(&self->outputs);
    playback_close(&self->game);
}

void subcommand_run(int argc, char **argv, cli_error *error)
{
    run_context self = {.options = playback_defaults()};
    if (parse_flags(&self, false, argc, argv, error)) {
        play(&self, error);
    }
    release(&self);
}

void subcommand_demo(int argc, char **argv, cli_error *error)
{
    run_context self = {.options = playback_defaults()};
    if (parse_flags(&self, true, argc, argv, error) && demo_scenario_open(&self.options, error)) {
        play(&self, error);
    }
    release(&self);
    if (self.options.stream != NULL) {
        (void)fclose(self.options.stream);
    }
}
