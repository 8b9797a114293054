/* The output of --matrix: the visibility matrix of the last frame as a table, sorted by team and
 * then by id. */
#include "cli/run/observers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PRINTED_ACTORS = 256 };

typedef struct table_actor {
    sightline_actor actor;
    uint32_t team;
    label id;
    label_text team_text, id_text;
} table_actor;

typedef struct matrix_table {
    bool wanted;
    output_file *file;
    table_actor actors[MAX_PRINTED_ACTORS];
    size_t count;
    int width; /* Every column has this width. */
} matrix_table;

static int compare_team_and_id(const void *first, const void *second)
{
    const table_actor *a = first;
    const table_actor *b = second;
    if (a->team != b->team) {
        return a->team < b->team ? -1 : 1;
    }
    return label_compare(a->id, b->id);
}

/* Returns the label's text, and widens the columns if it does not fit. */
static label_text format_and_widen(matrix_table *self, label id)
{
    label_text shown = label_printable(id);
    int length = (int)strlen(shown.text);
    if (length > self->width) {
        self->width = length;
    }
    return shown;
}

static bool check_actor_count(const game_state *game, size_t count, cli_error *error)
{
    return count <= MAX_PRINTED_ACTORS ||
           error_bad_input(error,
                           "--matrix prints at most %d actors, and frame %" PRId64
                           " has %zu; --response 1 --events FILE lists the pairs of any number",
                           MAX_PRINTED_ACTORS, game->frame, count);
}

static bool collect_actors(matrix_table *self, const game_state *game, cli_error *error)
{
    sightline_actor handles[MAX_PRINTED_ACTORS];
    if (!check_status(
            sightline_world_actors(game->world, handles, MAX_PRINTED_ACTORS, &self->count),
            "list the actors", error) ||
        !check_actor_count(game, self->count, error)) {
        return false;
    }
    self->width = 2;
    for (size_t i = 0; i < self->count; i++) {
        sightline_actor_options options = sightline_actor_defaults();
        if (!check_status(sightline_actor_get(game->world, handles[i], &options), "read an actor",
                          error)) {
            return false;
        }
        label id = id_map_label(&game->actors, options.id);
        self->actors[i] = (table_actor){handles[i], options.team, id,
                                        format_and_widen(self, game_team_label(game, options.team)),
                                        format_and_widen(self, id)};
    }
    qsort(self->actors, self->count, sizeof *self->actors, compare_team_and_id);
    return true;
}

/* Stops the run at the first frame that has too many actors, so that a long match is not played in
 * vain. */
static bool check_frame_fits(void *state, const game_state *game, cli_error *error)
{
    const matrix_table *self = state;
    return !self->wanted || check_actor_count(game, game->actors.alive_count, error);
}

static bool print_matrix(void *state, const game_state *game, cli_error *error)
{
    matrix_table *self = state;
    if (!self->wanted) {
        return true;
    }
    if (!collect_actors(self, game, error)) {
        return false;
    }
    FILE *out = self->file->stream;
    int width = self->width;
    int team_width = width < 4 ? 4 : width;
    (void)fprintf(out, "%*s %*s", team_width, "team", width, "");
    for (size_t i = 0; i < self->count; i++) {
        (void)fprintf(out, " %*s", width, self->actors[i].team_text.text);
    }
    (void)fprintf(out, "\n%*s %*s", team_width, "", width, "id");
    for (size_t i = 0; i < self->count; i++) {
        (void)fprintf(out, " %*s", width, self->actors[i].id_text.text);
    }

    for (size_t i = 0; i < self->count; i++) {
        const table_actor *row = &self->actors[i];
        (void)fprintf(out, "\n%*s %*s", team_width, row->team_text.text, width, row->id_text.text);
        for (size_t j = 0; j < self->count; j++) {
            bool visible = true;
            if (i != j && !check_status(sightline_pair_visible(game->world, row->actor,
                                                               self->actors[j].actor, &visible),
                                        "read a pair", error)) {
                return false;
            }
            (void)fprintf(out, " %*s", width, visible ? "oo" : "--");
        }
    }
    (void)fputc('\n', out);
    return true;
}

static void ask_for_pairs(const void *state, playback_options *options)
{
    options->needs_pairs |= ((const matrix_table *)state)->wanted;
}

static bool open_stdout(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    (void)game;
    matrix_table *self = state;
    if (self->wanted) {
        self->file = output_set_open(outputs, "matrix", "-", error);
    }
    return !self->wanted || self->file != NULL;
}

static const option_spec flags[] = {{"matrix", NULL,
                                     "print the visibility matrix of the last frame",
                                     option_parse_bool, OPTION_MEMBER(matrix_table, wanted), 0, 0},
                                    {0}};

const observer matrix_table_observer = {.flags = flags,
                                        .state_size = sizeof(matrix_table),
                                        .prepare = ask_for_pairs,
                                        .begin = open_stdout,
                                        .frame = check_frame_fits,
                                        .end = print_matrix};
