#include "cli/run/save.h"

#include "cli/playback/attachment.h"
#include "cli/run/observers.h"

#include <stdlib.h>

typedef struct save_output {
    const char *path;
    output_file *file;
} save_output;

static bool write_world(sightline_world *world, const char *attachment, size_t attachment_size,
                        FILE *out, cli_error *error)
{
    size_t size = 0;
    sightline_status status =
        sightline_world_save(world, attachment, attachment_size, NULL, 0, &size);
    if (status != SIGHTLINE_ERROR_BUFFER) {
        return check_status(status, "save", error);
    }
    void *save = malloc(size);
    if (save == NULL) {
        return error_out_of_memory(error);
    }
    status = sightline_world_save(world, attachment, attachment_size, save, size, &size);
    if (status == SIGHTLINE_OK) {
        (void)fwrite(save, 1, size, out);
    }
    free(save);
    return check_status(status, "save", error);
}

bool save_game(const game_state *game, FILE *out, cli_error *error)
{
    if (game->unplayed_line != 0) {
        error_bad_input(error, "no step follows, so the commands from this line on would not be "
                               "saved; end with step or refresh");
        return error_add_location(error, game->name, game->unplayed_line);
    }
    attachment_bytes attachment = {0};
    bool ok = attachment_make(game, &attachment)
                  ? write_world(game->world, attachment.data, attachment.size, out, error)
                  : error_out_of_memory(error);
    if (ok && attachment.size == 0) {
        print_warning("%s lacks the ids that run --load needs, so only explain and the library can "
                      "open the save",
                      game->name);
    }
    free(attachment.data);
    return ok;
}

static bool open_file(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    (void)game;
    save_output *self = state;
    self->file = output_set_open_binary(outputs, "save", self->path, error);
    return self->file != NULL;
}

static bool write_file(void *state, const game_state *game, cli_error *error)
{
    const save_output *self = state;
    return save_game(game, self->file->stream, error) && output_flush(self->file, error);
}

static const option_spec flags[] = {{"save", "FILE",
                                     "the game after its last frame, for run --load",
                                     option_parse_text, OPTION_MEMBER(save_output, path), 0, 0},
                                    {0}};

const observer save_observer = {
    .flags = flags, .state_size = sizeof(save_output), .begin = open_file, .end = write_file};
