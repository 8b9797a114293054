/* --stats: a row of totals for each frame and team. The counts of cells follow the deltas, so a
 * quiet frame costs nothing however large the map is. */
#include "cli/playback/team_counts.h"
#include "cli/run/csv_fields.h"
#include "cli/run/observers.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct tally {
    uint64_t visible, explored;
    uint8_t *explored_bits; /* NULL until the team has seen something */
} tally;

typedef struct stats {
    const char *path;
    output_file *file;
    bool resumed; /* the world had a past before the first delta */
    tally teams[SIGHTLINE_MAX_TEAMS];
} stats;

static void add_patch(tally *self, const sightline_cell_delta *patch, size_t row_bytes)
{
    self->visible += sl_count_bits(patch->shown);
    self->visible -= sl_count_bits(patch->hidden);
    size_t at = (size_t)patch->y * row_bytes + (size_t)patch->x / 8;
    for (uint64_t rest = patch->shown; rest != 0; rest >>= 8, at += row_bytes) {
        uint8_t fresh = (uint8_t)(rest & ~(uint64_t)self->explored_bits[at]);
        self->explored += sl_count_bits(fresh);
        self->explored_bits[at] |= fresh;
    }
}

static bool follow_deltas(stats *self, const game_state *game, uint32_t team, cli_error *error)
{
    tally *totals = &self->teams[team];
    sightline_deltas deltas;
    if (!check_status(sightline_team_deltas(game->world, team, &deltas), "read the deltas",
                      error)) {
        return false;
    }
    bool recount = self->resumed || deltas.explored_all || deltas.explored_forgotten;
    if (deltas.cell_count == 0 && !recount) {
        return true;
    }
    if (totals->explored_bits == NULL) {
        totals->explored_bits = calloc(bitmap_bytes(game), 1);
    }
    if (totals->explored_bits == NULL) {
        return error_out_of_memory(error);
    }
    if (recount) {
        totals->visible = count_visible(game, team, totals->explored_bits);
        totals->explored = count_explored(game, team, totals->explored_bits);
        return true;
    }
    for (size_t i = 0; i < deltas.cell_count; i++) {
        add_patch(totals, &deltas.cells[i], bitmap_row_bytes(game));
    }
    return true;
}

static bool write_row(const stats *self, const game_state *game, uint32_t team, cli_error *error)
{
    team_actor_counts actors;
    if (!count_actors(game, team, &actors, error)) {
        return false;
    }
    char name[MAX_CELL_BYTES + 1];
    *put_label(name, game_team_label(game, team)) = '\0';
    (void)fprintf(self->file->stream, "%" PRId64 ",%s,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n",
                  game->frame, name, self->teams[team].visible, self->teams[team].explored,
                  actors.enemies_seen);
    return output_check(self->file, error);
}

static bool write_frame(void *state, const game_state *game, cli_error *error)
{
    stats *self = state;
    for (uint32_t team = 0; team < game->teams; team++) {
        if (!follow_deltas(self, game, team, error) ||
            (!game->refreshed && !write_row(self, game, team, error))) {
            return false;
        }
    }
    self->resumed = false;
    return true;
}

static bool write_header(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    stats *self = state;
    self->resumed = game->loaded != NULL;
    self->file = output_set_open(outputs, "stats", self->path, error);
    if (self->file != NULL) {
        (void)fputs("frame,team,cells_visible,cells_explored,enemies_seen\n", self->file->stream);
    }
    return self->file != NULL;
}

static void release(void *state)
{
    stats *self = state;
    for (size_t team = 0; team < SIGHTLINE_MAX_TEAMS; team++) {
        free(self->teams[team].explored_bits);
    }
}

static const option_spec flags[] = {{"stats", "FILE", "totals for each frame and team as CSV",
                                     option_parse_text, OPTION_MEMBER(stats, path), 0, 0},
                                    {0}};

const observer stats_observer = {.flags = flags,
                                 .state_size = sizeof(stats),
                                 .begin = write_header,
                                 .frame = write_frame,
                                 .release = release};
