/* The output of --stats: a row of totals for each frame and team. The counts are updated from the
 * deltas, so they cost nothing in a frame without changes, however large the game is. */
#include "cli/playback/seen_actors.h"
#include "cli/playback/team_counts.h"
#include "cli/run/csv_fields.h"
#include "cli/run/observers.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct cell_counts {
    uint64_t visible, explored;
} cell_counts;

typedef struct stats_output {
    const char *path;
    output_file *file;
    /* This is set for the first frame after a save, whose deltas do not start from nothing. */
    bool needs_recount;
    cell_counts teams[SIGHTLINE_MAX_TEAMS];
    seen_actors seen;
} stats_output;

static void add_deltas(cell_counts *self, const sightline_deltas *deltas)
{
    for (size_t i = 0; i < deltas->cell_count; i++) {
        self->visible += sl_count_bits(deltas->cells[i].shown);
        self->visible -= sl_count_bits(deltas->cells[i].hidden);
        self->explored += sl_count_bits(deltas->cells[i].explored);
    }
    for (size_t i = 0; i < deltas->explored_count; i++) {
        self->explored += sl_count_bits(deltas->explored[i].explored);
        self->explored -= sl_count_bits(deltas->explored[i].forgotten);
    }
}

static bool update_cell_counts(stats_output *self, const game_state *game, uint32_t team,
                               cli_error *error)
{
    sightline_deltas deltas;
    if (!check_status(sightline_team_deltas(game->world, team, &deltas), "read the deltas",
                      error)) {
        return false;
    }
    if (!self->needs_recount && !deltas.explored_all && !deltas.explored_forgotten) {
        add_deltas(&self->teams[team], &deltas);
        return true;
    }
    uint8_t *bits = malloc(bitmap_bytes(game));
    if (bits == NULL) {
        return error_out_of_memory(error);
    }
    self->teams[team] =
        (cell_counts){count_visible(game, team, bits), count_explored(game, team, bits)};
    free(bits);
    return true;
}

static bool write_row(const stats_output *self, const game_state *game, uint32_t team,
                      cli_error *error)
{
    char name[MAX_CSV_FIELD_BYTES + 1];
    *csv_put_label(name, game_team_label(game, team), self->file->is_terminal) = '\0';
    (void)fprintf(self->file->stream, "%" PRId64 ",%s,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n",
                  game->frame, name, self->teams[team].visible, self->teams[team].explored,
                  seen_actors_enemies(&self->seen, game, team));
    return output_check(self->file, error);
}

static bool write_frame(void *state, const game_state *game, cli_error *error)
{
    stats_output *self = state;
    if (!seen_actors_update(&self->seen, game, error)) {
        return false;
    }
    for (uint32_t team = 0; team < game->teams; team++) {
        if (!update_cell_counts(self, game, team, error) ||
            (!game->refreshed && !write_row(self, game, team, error))) {
            return false;
        }
    }
    self->needs_recount = false;
    return true;
}

static bool write_header(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    stats_output *self = state;
    self->needs_recount = game->loaded != NULL;
    self->file = output_set_open(outputs, "stats", self->path, error);
    if (self->file != NULL) {
        (void)fputs("frame,team,cells_visible,cells_explored,enemies_seen\n", self->file->stream);
    }
    return self->file != NULL;
}

static void release(void *state)
{
    stats_output *self = state;
    seen_actors_free(&self->seen);
}

static const option_spec flags[] = {{"stats", "FILE", "totals for each frame and team as CSV",
                                     option_parse_text, OPTION_MEMBER(stats_output, path), 0, 0},
                                    {0}};

const observer stats_observer = {.flags = flags,
                                 .state_size = sizeof(stats_output),
                                 .begin = write_header,
                                 .frame = write_frame,
                                 .release = release};
