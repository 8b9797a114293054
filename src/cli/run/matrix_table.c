/* --matrix: the stored answers of the last frame as a table, by team and then by id. */
#include "cli/run/observers.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PRINTED_ACTORS = 256 };

typedef struct entry {
    sightline_actor actor;
    uint32_t team;
    label id;
    label_text team_text, id_text;
} entry;

typedef struct matrix {
    bool wanted;
    output_file *file;
    entry entries[MAX_PRINTED_ACTORS];
    size_t count;
    int width; /* of every column */
} matrix;

static int by_team_and_id(const void *first, const void *second)
{
    const entry *a = first;
    const entry *b = second;
    if (a->team != b->team) {
        return a->team < b->team ? -1 : 1;
    }
    return label_compare(a->id, b->id);
}

static label_text fit(matrix *self, label id)
{
    label_text shown = label_printable(id);
    int length = (int)strlen(shown.text);
    if (length > self->width) {
        self->width = length;
    }
    return shown;
}

static bool gather(matrix *self, const game_state *game, cli_error *error)
{
    sightline_actor actors[MAX_PRINTED_ACTORS];
    if (!check_status(sightline_world_actors(game->world, actors, MAX_PRINTED_ACTORS, &self->count),
                      "list the actors", error)) {
        return false;
    }
    if (self->count > MAX_PRINTED_ACTORS) {
        return error_bad_input(error,
                               "--matrix prints at most %d actors, and the last frame has %zu",
                               MAX_PRINTED_ACTORS, self->count);
    }
    self->width = 2;
    for (size_t i = 0; i < self->count; i++) {
        sightline_actor_options options = sightline_actor_defaults();
        if (!check_status(sightline_actor_get(game->world, actors[i], &options), "read an actor",
                          error)) {
            return false;
        }
        label id = id_map_label(&game->actors, options.id);
        self->entries[i] = (entry){actors[i], options.team, id,
                                   fit(self, game_team_label(game, options.team)), fit(self, id)};
    }
    qsort(self->entries, self->count, sizeof *self->entries, by_team_and_id);
    return true;
}

static bool print_matrix(void *state, const game_state *game, cli_error *error)
{
    matrix *self = state;
    if (!self->wanted) {
        return true;
    }
    if (!gather(self, game, error)) {
        return false;
    }
    FILE *to = self->file->stream;
    int width = self->width;
    int side = width < 4 ? 4 : width;
    (void)fprintf(to, "%*s %*s", side, "team", width, "");
    for (size_t i = 0; i < self->count; i++) {
        (void)fprintf(to, " %*s", width, self->entries[i].team_text.text);
    }
    (void)fprintf(to, "\n%*s %*s", side, "", width, "id");
    for (size_t i = 0; i < self->count; i++) {
        (void)fprintf(to, " %*s", width, self->entries[i].id_text.text);
    }

    for (size_t i = 0; i < self->count; i++) {
        const entry *row = &self->entries[i];
        (void)fprintf(to, "\n%*s %*s", side, row->team_text.text, width, row->id_text.text);
        for (size_t j = 0; j < self->count; j++) {
            bool visible = true;
            if (i != j && !check_status(sightline_pair_visible(game->world, row->actor,
                                                               self->entries[j].actor, &visible),
                                        "read a pair", error)) {
                return false;
            }
            (void)fprintf(to, " %*s", width, visible ? "oo" : "--");
        }
    }
    (void)fputc('\n', to);
    return true;
}

static void ask_for_pairs(const void *state, playback_options *options)
{
    options->needs_pairs |= ((const matrix *)state)->wanted;
}

static bool claim_stdout(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    (void)game;
    matrix *self = state;
    if (self->wanted) {
        self->file = output_set_open(outputs, "matrix", "-", error);
    }
    return !self->wanted || self->file != NULL;
}

static const option_spec flags[] = {{"matrix", NULL,
                                     "print the visibility matrix of the last frame",
                                     option_parse_bool, OPTION_MEMBER(matrix, wanted), 0, 0},
                                    {0}};

const observer matrix_table_observer = {.flags = flags,
                                        .state_size = sizeof(matrix),
                                        .prepare = ask_for_pairs,
                                        .begin = claim_stdout,
                                        .end = print_matrix};
