#include "cli/playback/playback.h"

#include "cli/playback/apply.h"
#include "cli/playback/actor_commands.h"
#include "cli/playback/resume.h"
#include "platform/clock.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

playback_options playback_defaults(void)
{
    return (playback_options){.trace = trace_defaults(), .settings = settings_defaults()};
}

static bool check_options(const playback_options *options, problem *why)
{
    if (options->scenario == NULL && options->trace.path == NULL) {
        return problem_input(why, "name a scenario file, or give --trace FILE");
    }
    if (options->scenario != NULL && options->trace.path != NULL) {
        return problem_input(why, "give either a scenario or --trace, not both");
    }
    if (options->scenario != NULL && options->trace.given != 0) {
        const field *flags = trace_flags(&(trace_options){0}).fields;
        return problem_input(why, "--%s is for traces, and does not apply to a scenario",
                             flags[sl_lowest_bit(options->trace.given)].name);
    }
    const char *played = options->scenario != NULL ? options->scenario : options->trace.path;
    if (options->load != NULL && strcmp(options->load, "-") == 0 && strcmp(played, "-") == 0) {
        return problem_input(why,
                             "the save and what goes on from it cannot both be standard input");
    }
    return true;
}

static FILE *open_input(game_state *self, const playback_options *options, problem *why)
{
    self->name = options->scenario != NULL ? options->scenario : options->trace.path;
    FILE *stream = options->stream;
    if (stream == NULL && strcmp(self->name, "-") == 0) {
        self->name = "standard input";
        stream = stdin;
    } else if (stream == NULL) {
        stream = self->own_stream = input_open(self->name, why);
    }
    struct stat file;
    if (stream != NULL && fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode)) {
        self->file_bytes = (uint64_t)file.st_size;
    }
    return stream;
}

static bool open_scenario(game_state *self, FILE *stream, const playback_options *options, problem *why)
{
    const settings *flags = &options->settings;
    const past *saved = self->past;
    self->scenario = malloc(sizeof *self->scenario);
    if (self->scenario == NULL) {
        return problem_memory(why);
    }
    if (saved != NULL ? !scenario_resume(self->scenario, stream, self->name, flags,
                                         &saved->settings, &saved->names, why)
                      : !scenario_start(self->scenario, stream, self->name, flags, why)) {
        return false;
    }
    const preamble *head = &self->scenario->head;
    self->names = &head->names;
    self->settings = head->settings;
    self->teams = self->settings.world.teams;
    if (saved != NULL && !resume_check_settings(self, options, why)) {
        return false;
    }

    int culprit = 0;
    if (terrain_load(&self->terrain, &self->settings, &culprit, why)) {
        return true;
    }
    if (flags->given & GIVEN(culprit)) {
        return false;
    }
    return problem_at(why, self->name, head->lines[culprit]);
}

static bool resume_trace(game_state *self, FILE *stream, const playback_options *options, problem *why)
{
    self->settings = self->past->settings;
    settings_override(&self->settings, &options->settings);
    return trace_resume(self->trace, stream, self->name, &options->trace, &self->past->trace,
                        why) &&
           resume_check_settings(self, options, why) &&
           terrain_load(&self->terrain, &self->settings, NULL, why);
}

static bool open_trace(game_state *self, FILE *stream, const playback_options *options, problem *why)
{
    self->trace = malloc(sizeof *self->trace);
    if (self->trace == NULL) {
        return problem_memory(why);
    }
    self->names = &self->trace->names;
    if (self->past != NULL) {
        return resume_trace(self, stream, options, why);
    }
    self->settings = options->settings;
    if (self->settings.given & GIVEN(SETTING_TEAMS)) {
        self->teams = self->settings.world.teams;
    } else {
        self->settings.world.teams = SIGHTLINE_MAX_TEAMS;
    }
    return trace_start(self->trace, stream, self->name, &options->trace, why) &&
           terrain_load(&self->terrain, &self->settings, NULL, why);
}

static bool create_world(game_state *self, problem *why)
{
    if (self->past != NULL) {
        return resume_finish(self, why);
    }
    self->settings.world.handle_tag = 1; /* so that a game always saves as the same bytes */
    sightline_map *map = NULL;
    if (!terrain_create_map(&self->terrain, &map, why)) {
        return false;
    }
    bool ok = settings_create_world(&self->settings, map, &self->world, why);
    sightline_map_release(map);
    return ok || problem_at(why, self->name, 0);
}

bool playback_open(game_state *self, const playback_options *options, problem *why)
{
    *self = (game_state){0};
    if (!check_options(options, why)) {
        return false;
    }
    FILE *stream = open_input(self, options, why);
    if (stream == NULL || (options->load != NULL && !resume_load(self, options, why))) {
        return false;
    }
    if (options->scenario != NULL ? !open_scenario(self, stream, options, why)
                                  : !open_trace(self, stream, options, why)) {
        return false;
    }
    if (options->needs_pairs) {
        self->settings.given |= GIVEN(SETTING_PAIR_RANGE);
    }
    self->teams_before = self->teams;
    return create_world(self, why);
}

/* A ghost carries its actor's id, so a name must last until the last ghost of it has been dropped
 * and reported. Only traces have names. */
static void hold_names_of_ghosts(game_state *self, bool hold)
{
    if (self->trace == NULL || !self->any_ghost) {
        return;
    }
    for (uint32_t team = 0; team < self->settings.world.teams; team++) {
        sightline_deltas deltas = {0};
        (void)sightline_team_deltas(self->world, team, &deltas);
        for (size_t i = 0; hold && i < deltas.ghosts_added_count; i++) {
            roster_hold(&self->actors, deltas.ghosts_added[i].id);
        }
        for (size_t i = 0; !hold && i < deltas.ghosts_dropped_count; i++) {
            roster_release(&self->actors, deltas.ghosts_dropped[i].id);
        }
    }
}

static bool make_frame(game_state *self, problem *why)
{
    self->refreshed = self->pending.kind == ORDER_REFRESH;
    if (!self->refreshed) {
        self->pending.step.count--;
        self->frame = self->trace != NULL ? self->pending.step.frame : self->frame + 1;
        if (!cast_advance_walks(self, why) || !cast_remove_unlisted(self, why)) {
            return false;
        }
        self->steps++;
    }
    uint64_t start = sl_now_ns();
    sightline_status status =
        self->refreshed ? sightline_world_refresh(self->world) : sightline_world_step(self->world);
    self->step_ns = sl_now_ns() - start;
    if (!succeeded(status, "step", why)) {
        return problem_within(why, "frame %" PRId64, self->frame);
    }

    if (self->trace != NULL && self->trace->team_count > self->teams) {
        self->teams = self->trace->team_count;
    }
    self->unplayed_line = 0;
    hold_names_of_ghosts(self, true);
    return true;
}

static read_result blame(const game_state *self, problem *why)
{
    problem_at(why, self->name, self->pending.line);
    return READ_FAILED;
}

read_result playback_next(game_state *self, problem *why)
{
    hold_names_of_ghosts(self, false);
    id_map_sweep(&self->actors);
    id_map_sweep(&self->sources);
    self->teams_before = self->teams;
    self->frame_edited = false;

    order *next = &self->pending;
    while (next->kind != ORDER_STEP || next->step.count == 0) {
        read_result result = self->trace != NULL ? trace_next(self->trace, next, why)
                                                 : scenario_next(self->scenario, next, why);
        if (result != READ_OK) {
            return result;
        }
        if (next->kind == ORDER_STEP || next->kind == ORDER_REFRESH) {
            break;
        }
        if (self->unplayed_line == 0) {
            self->unplayed_line = next->line;
        }
        if (!apply_command(self, next, why)) {
            return blame(self, why);
        }
    }
    return make_frame(self, why) ? READ_OK : blame(self, why);
}

void playback_close(game_state *self)
{
    sightline_world_destroy(self->world);
    if (self->scenario != NULL) {
        scenario_free(self->scenario);
    }
    if (self->trace != NULL) {
        trace_free(self->trace);
    }
    if (self->own_stream != NULL) {
        (void)fclose(self->own_stream);
    }
    if (self->past != NULL) {
        free(self->past->bytes);
    }
    free(self->past);
    free(self->scenario);
    free(self->trace);
    free(self->walks);
    roster_free(&self->actors);
    roster_free(&self->sources);
    terrain_free(&self->terrain);
    *self = (game_state){0};
}

label game_team_label(const game_state *self, uint32_t team)
{
    if (team == SIGHTLINE_TEAM_NONE) {
        return (label){0, "none"};
    }
    if (self->trace != NULL && self->trace->team_names[team][0] != '\0') {
        return (label){0, self->trace->team_names[team]};
    }
    return (label){team, NULL};
}

bool player_is_enemy(const game_state *self, uint32_t team, uint32_t other)
{
    return other != SIGHTLINE_TEAM_NONE && other != team &&
           !(self->shares_with[other].words[team / 64] >> team % 64 & 1);
}

uint64_t player_bytes_read(const game_state *self)
{
    return self->trace != NULL ? self->trace->table.input.bytes : self->scenario->input.bytes;
}
