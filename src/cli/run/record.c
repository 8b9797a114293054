/* The output of --record. The library writes the recording, and this file adds the attachments that
 * let a replay use the file's own names and frame numbers. */
#include "cli/playback/attachment.h"
#include "cli/playback/replay.h"
#include "cli/run/observers.h"

#include <stdlib.h>

typedef struct record_output {
    const char *path;
    output_file *file;
    const game_state *game;
    uint32_t named_teams; /* The recording has the names of this many teams. */
    attachment_bytes attachment;
    bool out_of_memory;
} record_output;

static bool write_bytes(void *state, const void *bytes, size_t size)
{
    const record_output *self = state;
    return !self->out_of_memory && fwrite(bytes, 1, size, self->file->stream) == size;
}

/* A replay that is recorded again keeps its attachments. */
static void attach_to_frame(void *state, const void **attachment, size_t *size)
{
    record_output *self = state;
    const game_state *game = self->game;
    if (game->replay != NULL && game->replay->frame.event < SIGHTLINE_REPLAY_END) {
        *attachment = game->replay->frame.attachment;
        *size = game->replay->frame.attachment_size;
    } else if (game->trace != NULL) {
        self->out_of_memory = !frame_attachment_make(game, self->named_teams, &self->attachment);
        *attachment = self->attachment.data;
        *size = self->attachment.size;
    }
    self->named_teams = game->trace != NULL ? game->trace->teams.count : 0;
}

static bool check_recording(const record_output *self, sightline_status status, cli_error *error)
{
    return (!self->out_of_memory || error_out_of_memory(error)) &&
           output_check(self->file, error) && check_status(status, "record", error);
}

static bool start(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    record_output *self = state;
    self->game = game;
    self->file = output_set_open_binary(outputs, "record", self->path, error);
    if (self->file == NULL) {
        return false;
    }
    sightline_recording_options options = sightline_recording_defaults(write_bytes, self);
    options.attach = attach_to_frame;
    options.memory_budget = game->settings.world.memory_budget;
    if (game->replay != NULL) {
        options.attachment = game->loaded->bytes;
        options.attachment_size = game->loaded->size;
    } else {
        self->out_of_memory = !attachment_make(game, &self->attachment);
        options.attachment = self->attachment.data;
        options.attachment_size = self->attachment.size;
    }
    self->named_teams = game->trace != NULL ? game->trace->teams.count : 0;
    return check_recording(self, sightline_recording_start(game->world, &options), error);
}

static bool check_frame(void *state, const game_state *game, cli_error *error)
{
    return check_recording(state, sightline_recording_status(game->world), error);
}

/* The last attachment lets a replay write the same save as this run would. Commands that no step
 * followed have changed the ids, but not the world, so such a run has none. */
static bool stop(void *state, const game_state *game, cli_error *error)
{
    record_output *self = state;
    if (game->replay != NULL) {
        const sightline_replay_frame *end = &game->replay->frame;
        return check_recording(
            self, sightline_recording_stop(game->world, end->attachment, end->attachment_size),
            error);
    }
    self->attachment.size = 0;
    self->out_of_memory = game->unplayed_line == 0 && !attachment_make(game, &self->attachment);
    return check_recording(
        self, sightline_recording_stop(game->world, self->attachment.data, self->attachment.size),
        error);
}

static void release(void *state)
{
    free(((record_output *)state)->attachment.data);
}

static const option_spec flags[] = {{"record", "FILE", "every frame, for run --replay and diff",
                                     option_parse_text, OPTION_MEMBER(record_output, path), 0, 0},
                                    {0}};

const observer record_observer = {.flags = flags,
                                  .state_size = sizeof(record_output),
                                  .begin = start,
                                  .frame = check_frame,
                                  .end = stop,
                                  .release = release};
