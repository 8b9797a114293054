#include "cli/playback/playback.h"

#include "cli/playback/actor_commands.h"
#include "cli/playback/apply.h"
#include "cli/playback/plausibility.h"
#include "cli/playback/replay.h"
#include "cli/playback/resume.h"
#include "cli/read/text_decoder.h"
#include "platform/assert.h"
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

static bool check_options(const playback_options *options, cli_error *error)
{
    const char *played = playback_input(options);
    if (played == NULL && (options->load == NULL || !options->allows_lone_save)) {
        return error_bad_input(error,
                               "name a scenario file, or give --trace FILE or --replay FILE");
    }
    if (options->replay != NULL &&
        (options->scenario != NULL || options->trace.path != NULL || options->load != NULL)) {
        return error_bad_input(error, "a recording has its own start and commands, so --replay "
                                      "takes no scenario, --trace or --load");
    }
    if (options->scenario != NULL && options->trace.path != NULL) {
        return error_bad_input(error, "give either a scenario or --trace, not both");
    }
    if (options->trace.path == NULL && options->trace.given != 0) {
        const option_spec *flags = trace_flags(&(trace_options){0}).table;
        return error_bad_input(error, "--%s is for traces, and does not apply to a %s",
                               flags[sl_lowest_bit(options->trace.given)].name,
                               options->scenario != NULL ? "scenario"
                               : played != NULL          ? "recording"
                                                         : "save");
    }
    if (options->load != NULL && played != NULL && strcmp(options->load, "-") == 0 &&
        strcmp(played, "-") == 0) {
        return error_bad_input(error,
                               "the save and what goes on from it cannot both be standard input");
    }
    return true;
}

/* Returns the recording, or the text to play as UTF-8, or NULL after a failure. */
static FILE *open_input(game_state *game, const playback_options *options, cli_error *error)
{
    game->name = playback_input(options);
    FILE *stream = options->stream;
    if (stream == NULL && strcmp(game->name, "-") == 0) {
        game->name = "standard input";
        stream = stdin;
    } else if (stream == NULL) {
        stream = game->opened_stream = input_open(game->name, error);
    }
    struct stat file;
    if (stream != NULL && fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode)) {
        game->file_bytes = (uint64_t)file.st_size;
    }
    game->stream = stream;
    if (stream != NULL && options->replay == NULL && options->settings.encoding != NULL) {
        stream = game->decoded_stream =
            text_decoder_open(stream, options->settings.encoding, error);
    }
    return stream;
}

static bool open_scenario(game_state *game, FILE *stream, const playback_options *options,
                          cli_error *error)
{
    const world_settings *flags = &options->settings;
    const loaded_save *saved = game->loaded;
    game->scenario = malloc(sizeof *game->scenario);
    if (game->scenario == NULL) {
        return error_out_of_memory(error);
    }
    if (saved != NULL ? !scenario_resume(game->scenario, stream, game->name, flags,
                                         &saved->settings, &saved->names, error)
                      : !scenario_start(game->scenario, stream, game->name, flags, error)) {
        return false;
    }
    const settings_parser *head = &game->scenario->parser;
    game->names = &head->names;
    game->settings = head->settings;
    game->teams = game->settings.world.teams;
    if (saved != NULL && !resume_check_settings(game, options, error)) {
        return false;
    }

    int failed_setting = 0;
    if (terrain_load(&game->terrain, &game->settings, &failed_setting, error)) {
        return true;
    }
    /* The message names a line of the scenario only if the failed setting came from there. */
    if (flags->given & OPTION_BIT(failed_setting)) {
        return false;
    }
    return error_add_location(error, game->name, head->lines[failed_setting]);
}

static bool resume_trace(game_state *game, FILE *stream, const playback_options *options,
                         cli_error *error)
{
    game->settings = game->loaded->settings;
    settings_override(&game->settings, &options->settings);
    return trace_resume(game->trace, stream, game->name, &options->trace, &game->loaded->trace,
                        error) &&
           resume_check_settings(game, options, error) &&
           terrain_load(&game->terrain, &game->settings, NULL, error);
}

static bool open_trace(game_state *game, FILE *stream, const playback_options *options,
                       cli_error *error)
{
    game->trace = malloc(sizeof *game->trace);
    if (game->trace == NULL) {
        return error_out_of_memory(error);
    }
    game->names = &game->trace->names;
    if (game->loaded != NULL) {
        return resume_trace(game, stream, options, error);
    }
    game->settings = options->settings;
    if (game->settings.given & OPTION_BIT(SETTING_TEAMS)) {
        game->teams = game->settings.world.teams;
    } else {
        game->settings.world.teams = SIGHTLINE_MAX_TEAMS;
    }
    return trace_start(game->trace, stream, game->name, &options->trace, error) &&
           terrain_load(&game->terrain, &game->settings, NULL, error);
}

static bool create_world(game_state *game, cli_error *error)
{
    if (game->loaded != NULL) {
        return resume_finish(game, error);
    }
    /* A fixed tag makes the same game always save as the same bytes. */
    game->settings.world.handle_tag = 1;
    sightline_map *map = NULL;
    if (!terrain_create_map(&game->terrain, &map, error)) {
        return false;
    }
    bool ok = settings_create_world(&game->settings, map, &game->world, error);
    sightline_map_release(map);
    return ok || error_add_location(error, game->name, 0);
}

bool playback_open(game_state *game, const playback_options *options, cli_error *error)
{
    *game = (game_state){0};
    if (!check_options(options, error)) {
        return false;
    }
    if (playback_input(options) == NULL) {
        return replay_open(game, options, error);
    }
    FILE *stream = open_input(game, options, error);
    if (stream != NULL && options->replay != NULL) {
        return replay_open(game, options, error);
    }
    if (stream == NULL || (options->load != NULL && !resume_load(game, options, error))) {
        return false;
    }
    if (options->scenario != NULL ? !open_scenario(game, stream, options, error)
                                  : !open_trace(game, stream, options, error)) {
        return false;
    }
    if (options->needs_pairs) {
        game->settings.given |= OPTION_BIT(SETTING_PAIR_RANGE);
    }
    game->previous_teams = game->teams;
    return create_world(game, error);
}

/* A ghost carries its actor's id, so a name must last until its last ghost has been dropped and
 * reported. Playback retains the names of added ghosts right after a frame, and releases the names
 * of dropped ghosts just before the next frame. Only traces have names. */
static void update_ghost_references(game_state *game, bool retain)
{
    if (game->trace == NULL || !game->any_ghost) {
        return;
    }
    for (uint32_t team = 0; team < game->settings.world.teams; team++) {
        sightline_deltas deltas = {0};
        (void)sightline_team_deltas(game->world, team, &deltas);
        for (size_t i = 0; retain && i < deltas.ghosts_added_count; i++) {
            id_map_retain(&game->actors, deltas.ghosts_added[i].id);
        }
        for (size_t i = 0; !retain && i < deltas.ghosts_dropped_count; i++) {
            id_map_release(&game->actors, deltas.ghosts_dropped[i].id);
        }
    }
}

/* Runs one step or one refresh, as the pending command asks. */
static bool run_frame(game_state *game, cli_error *error)
{
    SL_ASSERT(game->pending.kind == INPUT_REFRESH || game->pending.step.count > 0);
    game->refreshed = game->pending.kind == INPUT_REFRESH;
    if (!game->refreshed) {
        game->pending.step.count--;
        game->frame = game->trace != NULL ? game->pending.step.frame : game->frame + 1;
        if (!advance_walks(game, error) || !remove_unlisted_actors(game, error)) {
            return false;
        }
        game->steps++;
    }
    uint64_t start = sl_now_ns();
    sightline_status status =
        game->refreshed ? sightline_world_refresh(game->world) : sightline_world_step(game->world);
    game->step_ns = sl_now_ns() - start;
    if (!check_status(status, "step", error)) {
        return error_add_context(error, "frame %" PRId64, game->frame);
    }

    if (game->trace != NULL && game->trace->teams.count > game->teams) {
        game->teams = game->trace->teams.count;
    }
    game->unplayed_line = 0;
    update_ghost_references(game, true);
    return true;
}

static read_result fail_at_current_line(const game_state *game, cli_error *error)
{
    error_add_location(error, game->name, game->pending.line);
    return READ_FAILED;
}

/* Refuses a trace that is ambiguous or misplaced as a whole. Call it once every row is read. */
static bool check_whole_trace(const game_state *game, cli_error *error)
{
    const trace_reader *trace = game->trace;
    return trace == NULL ||
           (trace_check_settled(trace, error) &&
            (trace->options.allow_misplaced || check_positions(game, error))) ||
           error_add_location(error, game->name, 0);
}

/* The heightmap is checked before the first frame in which anything has sight. */
static bool check_slopes_once(game_state *game, cli_error *error)
{
    if (game->slopes_checked || !game->any_sight) {
        return true;
    }
    game->slopes_checked = true;
    return check_slopes(game, error);
}

read_result playback_next(game_state *game, cli_error *error)
{
    SL_ASSERT(game->world != NULL);
    game->previous_teams = game->teams;
    game->frame_edited = false;
    game->given_team.count = game->spawned.count = 0;
    if (game->replay != NULL) {
        return replay_next(game, error);
    }
    SL_ASSERT((game->scenario != NULL) != (game->trace != NULL));
    update_ghost_references(game, false);
    id_map_sweep(&game->actors);
    id_map_sweep(&game->sources);

    input_command *next = &game->pending;
    /* A command such as `step 40` stays pending until its count has run down. */
    while (next->kind != INPUT_STEP || next->step.count == 0) {
        read_result result = game->trace != NULL ? trace_next(game->trace, next, error)
                                                 : scenario_next(game->scenario, next, error);
        if (result != READ_OK) {
            return result == READ_END && check_whole_trace(game, error) ? READ_END : READ_FAILED;
        }
        if (next->kind == INPUT_STEP || next->kind == INPUT_REFRESH) {
            break;
        }
        if (game->unplayed_line == 0) {
            game->unplayed_line = next->line;
        }
        if (!apply_command(game, next, error)) {
            if (game->trace != NULL) {
                trace_add_advice(game->trace, error);
            }
            return fail_at_current_line(game, error);
        }
    }
    if (!check_slopes_once(game, error)) {
        return READ_FAILED;
    }
    return run_frame(game, error) ? READ_OK : fail_at_current_line(game, error);
}

bool playback_stop_early(game_state *game, cli_error *error)
{
    trace_reader *trace = game->trace;
    if (trace == NULL || game->replay != NULL) {
        return true;
    }
    /* Callers ask the reader which frame comes next, so that part of its state is put back. */
    bool row_pending = trace->row_pending;
    int64_t next_frame = trace->next_frame;
    input_command command;
    cli_error later_fault;
    while (trace_next(trace, &command, &later_fault) == READ_OK) {
        if (command.kind != INPUT_STEP) {
            note_unplayed_row(game, &command);
        }
    }
    trace->row_pending = row_pending;
    trace->next_frame = next_frame;
    return check_whole_trace(game, error);
}

void playback_close(game_state *game)
{
    replay_close(game);
    sightline_world_destroy(game->world);
    if (game->scenario != NULL) {
        scenario_free(game->scenario);
    }
    if (game->trace != NULL) {
        trace_free(game->trace);
    }
    if (game->decoded_stream != NULL) {
        (void)fclose(game->decoded_stream);
    }
    if (game->opened_stream != NULL) {
        (void)fclose(game->opened_stream);
    }
    if (game->loaded != NULL) {
        free(game->loaded->bytes);
    }
    free(game->loaded);
    free(game->scenario);
    free(game->trace);
    free(game->walks);
    free(game->given_team.items);
    free(game->spawned.items);
    id_map_free(&game->actors);
    id_map_free(&game->sources);
    terrain_free(&game->terrain);
    *game = (game_state){0};
}
