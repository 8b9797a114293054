/* --events: every delta as a row of CSV. All that a frame takes away comes before all that it
 * adds, so an id that was used again is hidden before it is visible. */
#include "cli/run/csv_fields.h"
#include "cli/run/observers.h"
#include "platform/intrinsics.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_BYTES = 1 << 16,
    SHORT_START = 48, /* what the start of most rows fits in, and is quickest copied as */
    MAX_ROW_BYTES = 3 * MAX_CELL_BYTES + 128
};

typedef struct events {
    const char *path;
    bool reasons;
    output_file *file;
    const game_state *game;
    char start[MAX_CELL_BYTES + 64]; /* of the rows at hand: frame, team and event */
    size_t start_length;
    size_t used;
    char buffer[BUFFER_BYTES];
} events;

static void flush(events *self)
{
    (void)fwrite(self->buffer, 1, self->used, self->file->stream);
    self->used = 0;
}

static void set_start(events *self, uint32_t team, const char *event)
{
    char *to = put_signed(self->start, self->game->frame);
    *to++ = ',';
    if (team != SIGHTLINE_TEAM_NONE) {
        to = put_label(to, game_team_label(self->game, team));
    }
    *to++ = ',';
    to = stpcpy(to, event);
    *to++ = ',';
    self->start_length = (size_t)(to - self->start);
}

static char *begin_row(events *self)
{
    if (self->used > BUFFER_BYTES - MAX_ROW_BYTES) {
        flush(self);
    }
    char *to = self->buffer + self->used;
    if (self->start_length <= SHORT_START) {
        memcpy(to, self->start, SHORT_START);
    } else {
        memcpy(to, self->start, self->start_length);
    }
    return to + self->start_length;
}

static void end_row(events *self, char *to, const char *reason)
{
    if (self->reasons) {
        *to++ = ',';
        to = stpcpy(to, reason);
    }
    *to++ = '\n';
    self->used = (size_t)(to - self->buffer);
}

/* From the end of the column `actor` on. */
static char *put_cell(char *to, int32_t x, int32_t y)
{
    *to++ = ',';
    *to++ = ',';
    to = put_unsigned(to, (uint32_t)x);
    *to++ = ',';
    return put_unsigned(to, (uint32_t)y);
}

static char *put_id(const events *self, char *to, uint64_t id)
{
    return put_label(to, id_map_label(&self->game->actors, id));
}

static void write_cells(events *self, uint32_t team, const sightline_deltas *deltas, bool shown)
{
    if (deltas->cell_count > 0) {
        set_start(self, team, shown ? "cell_visible" : "cell_hidden");
    }
    for (size_t i = 0; i < deltas->cell_count; i++) {
        const sightline_cell_delta *patch = &deltas->cells[i];
        for (uint64_t rest = shown ? patch->shown : patch->hidden; rest != 0; rest &= rest - 1) {
            int bit = (int)sl_lowest_bit(rest);
            end_row(self, put_cell(begin_row(self), patch->x + bit % 8, patch->y + bit / 8), "");
        }
    }
}

static void write_actors(events *self, uint32_t team, const char *event,
                         const sightline_actor_delta *actors, size_t count)
{
    static const char *const reasons[] = {[SIGHTLINE_REASON_ENTERED] = "entered",
                                          [SIGHTLINE_REASON_SPAWNED] = "spawned",
                                          [SIGHTLINE_REASON_LEFT] = "left",
                                          [SIGHTLINE_REASON_REMOVED] = "removed"};
    if (count > 0) {
        set_start(self, team, event);
    }
    for (size_t i = 0; i < count; i++) {
        char *to = put_id(self, begin_row(self), actors[i].id);
        end_row(self, stpcpy(to, ",,,"), reasons[actors[i].reason]);
    }
}

static void write_ghosts(events *self, uint32_t team, const char *event,
                         const sightline_ghost *ghosts, size_t count)
{
    if (count > 0) {
        set_start(self, team, event);
    }
    for (size_t i = 0; i < count; i++) {
        char *to = put_id(self, begin_row(self), ghosts[i].id);
        end_row(self, put_cell(to, ghosts[i].cell.x, ghosts[i].cell.y), "");
    }
}

static void write_pairs(events *self, const char *event, const sightline_pair_delta *pairs,
                        size_t count)
{
    if (count > 0) {
        set_start(self, SIGHTLINE_TEAM_NONE, event);
    }
    for (size_t i = 0; i < count; i++) {
        label a = id_map_label(&self->game->actors, pairs[i].a_id);
        label b = id_map_label(&self->game->actors, pairs[i].b_id);
        bool ordered = label_compare(a, b) < 0;
        char *to = put_label(begin_row(self), ordered ? a : b);
        *to++ = ',';
        end_row(self, stpcpy(put_label(to, ordered ? b : a), ",,"), "");
    }
}

static void write_losses(events *self, uint32_t team, const sightline_deltas *deltas)
{
    write_cells(self, team, deltas, false);
    write_actors(self, team, "actor_hidden", deltas->hidden, deltas->hidden_count);
    write_actors(self, team, "contact_lost", deltas->contacts_lost, deltas->contacts_lost_count);
    write_ghosts(self, team, "ghost_dropped", deltas->ghosts_dropped, deltas->ghosts_dropped_count);
}

static void write_gains(events *self, uint32_t team, const sightline_deltas *deltas)
{
    write_cells(self, team, deltas, true);
    write_actors(self, team, "actor_visible", deltas->shown, deltas->shown_count);
    write_actors(self, team, "contact_gained", deltas->contacts_gained,
                 deltas->contacts_gained_count);
    write_ghosts(self, team, "ghost_added", deltas->ghosts_added, deltas->ghosts_added_count);
    if (deltas->explored_all || deltas->explored_forgotten) {
        set_start(self, team, deltas->explored_all ? "explored_all" : "explored_forgotten");
        end_row(self, stpcpy(begin_row(self), ",,,"), "");
    }
}

/* A team that a trace names late has had no rows, though it may long have seen what is always
 * visible. So its first rows are all that it knows, not just what changed. */
static bool write_newcomer(events *self, uint32_t team, sightline_deltas deltas, cli_error *error)
{
    const sightline_world *world = self->game->world;
    size_t count = 0;
    (void)sightline_team_actors(world, team, NULL, 0, &count);
    sightline_actor *actors = calloc(count + 1, sizeof *actors);
    sightline_actor_delta *shown = calloc(count + 1, sizeof *shown);
    bool ok = actors != NULL && shown != NULL;
    if (ok) {
        (void)sightline_team_actors(world, team, actors, count, &count);
        for (size_t i = 0, fresh = 0; i < count; i++) {
            sightline_actor_options options = sightline_actor_defaults();
            (void)sightline_actor_get(world, actors[i], &options);
            shown[i] = (sightline_actor_delta){actors[i], options.id, SIGHTLINE_REASON_ENTERED};
            if (fresh < deltas.shown_count && deltas.shown[fresh].actor.bits == actors[i].bits) {
                shown[i] = deltas.shown[fresh++];
            }
        }
        deltas.shown = shown;
        deltas.shown_count = count;
        (void)sightline_team_ghosts(world, team, &deltas.ghosts_added, &deltas.ghosts_added_count);
        write_gains(self, team, &deltas);
    }
    free(actors);
    free(shown);
    return ok || error_out_of_memory(error);
}

static bool write_frame(void *state, const game_state *game, cli_error *error)
{
    events *self = state;
    sightline_pair_deltas pairs = {0};
    if (settings_want_pairs(&game->settings) &&
        !check_status(sightline_pairs_deltas(game->world, &pairs), "read the pairs", error)) {
        return false;
    }
    sightline_deltas deltas;
    for (uint32_t team = 0; team < game->previous_teams; team++) {
        if (!check_status(sightline_team_deltas(game->world, team, &deltas), "read the deltas",
                          error)) {
            return false;
        }
        write_losses(self, team, &deltas);
    }
    write_pairs(self, "pair_hidden", pairs.hidden, pairs.hidden_count);
    for (uint32_t team = 0; team < game->teams; team++) {
        if (!check_status(sightline_team_deltas(game->world, team, &deltas), "read the deltas",
                          error)) {
            return false;
        }
        if (team < game->previous_teams) {
            write_gains(self, team, &deltas);
        } else if (!write_newcomer(self, team, deltas, error)) {
            return false;
        }
    }
    write_pairs(self, "pair_visible", pairs.shown, pairs.shown_count);
    flush(self);
    return output_check(self->file, error);
}

static bool write_header(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    events *self = state;
    if (self->path == NULL) {
        return error_bad_input(error, "--reasons adds a column to --events, which is not given");
    }
    self->game = game;
    self->file = output_set_open(outputs, "events", self->path, error);
    if (self->file == NULL) {
        return false;
    }
    outputs->no_summary = true;
    end_row(self, stpcpy(self->buffer, "frame,team,event,actor,other,x,y"), "reason");
    flush(self);
    return true;
}

static const option_spec flags[] = {{"events", "FILE", "every change as CSV; - is standard output",
                                     option_parse_text, OPTION_MEMBER(events, path), 0, 0},
                                    {"reasons", NULL,
                                     "add a column that says why an actor came or went",
                                     option_parse_bool, OPTION_MEMBER(events, reasons), 0, 0},
                                    {0}};

const observer events_observer = {
    .flags = flags, .state_size = sizeof(events), .begin = write_header, .frame = write_frame};
