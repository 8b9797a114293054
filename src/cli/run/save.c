/* --save */
#include "cli/run/save.h"

#include "cli/playback/attachment.h"
#include "cli/run/observers.h"

#include <stdlib.h>

typedef struct saving {
    const char *path;
    output *file;
} saving;

static bool write_world(sightline_world *world, const char *attachment, size_t attachment_size,
                        FILE *out, problem *why)
{
    size_t size = 0;
    sightline_status status =
        sightline_world_save(world, attachment, attachment_size, NULL, 0, &size);
    if (status != SIGHTLINE_ERROR_BUFFER) {
        return succeeded(status, "save", why);
    }
    void *save = malloc(size);
    if (save == NULL) {
        return problem_memory(why);
    }
    status = sightline_world_save(world, attachment, attachment_size, save, size, &size);
    if (status == SIGHTLINE_OK) {
        (void)fwrite(save, 1, size, out);
    }
    free(save);
    return succeeded(status, "save", why);
}

bool save_game(const game_state *game, FILE *out, problem *why)
{
    if (game->unplayed_line != 0) {
        problem_input(why, "no step follows, so a save would lose the lines from here on; "
                           "end with step or refresh");
        return problem_at(why, game->name, game->unplayed_line);
    }
    char *attachment = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&attachment, &size);
    if (memory == NULL) {
        return problem_memory(why);
    }
    attachment_write(game, memory);
    bool whole = !ferror(memory);
    whole &= fclose(memory) == 0;
    bool ok = whole ? write_world(game->world, attachment, size, out, why) : problem_memory(why);
    free(attachment);
    return ok;
}

static bool open_file(void *state, const game_state *game, output_set *outputs, problem *why)
{
    (void)game;
    saving *self = state;
    self->file = output_set_open(outputs, "save", self->path, why);
    return self->file != NULL;
}

static bool write_file(void *state, const game_state *game, problem *why)
{
    const saving *self = state;
    return save_game(game, self->file->stream, why) && output_flush(self->file, why);
}

static const field flags[] = {{"save", "FILE", "the game after its last frame, for run --load",
                               field_text, MEMBER(saving, path), 0, 0},
                              {0}};

const observer save_observer = {
    .flags = flags, .state_size = sizeof(saving), .begin = open_file, .end = write_file};
