/* The output of --events: every delta as a row of CSV. A frame's losses all come before its gains,
 * so an id that is reused becomes hidden before it becomes visible again. */
#include "cli/run/csv_fields.h"
#include "cli/run/observers.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_BYTES = 1 << 16,
    /* Most prefixes fit in this many bytes, and a copy of a fixed size is the fastest. */
    SHORT_PREFIX = 48,
    MAX_ROW_BYTES = 3 * MAX_CSV_FIELD_BYTES + 128
};

typedef struct events_output {
    const char *path;
    bool reasons;
    output_file *file;
    const game_state *game;
    /* The prefix is the frame, the team and the event, which consecutive rows share. */
    char prefix[MAX_CSV_FIELD_BYTES + 64];
    size_t prefix_length;
    size_t used;
    char buffer[BUFFER_BYTES];
} events_output;

static void flush(events_output *self)
{
    (void)fwrite(self->buffer, 1, self->used, self->file->stream);
    self->used = 0;
}

static char *put_label(const events_output *self, char *out, label id)
{
    return csv_put_label(out, id, self->file->is_terminal);
}

static void set_prefix(events_output *self, uint32_t team, const char *event)
{
    char *out = csv_put_signed(self->prefix, self->game->frame);
    *out++ = ',';
    if (team != SIGHTLINE_TEAM_NONE) {
        out = put_label(self, out, game_team_label(self->game, team));
    }
    *out++ = ',';
    out = stpcpy(out, event);
    *out++ = ',';
    self->prefix_length = (size_t)(out - self->prefix);
    SL_ASSERT(self->prefix_length <= sizeof self->prefix);
}

/* Makes room for a row, writes its prefix, and returns the address after the prefix. */
static char *begin_row(events_output *self)
{
    if (self->used > BUFFER_BYTES - MAX_ROW_BYTES) {
        flush(self);
    }
    char *out = self->buffer + self->used;
    if (self->prefix_length <= SHORT_PREFIX) {
        memcpy(out, self->prefix, SHORT_PREFIX);
    } else {
        memcpy(out, self->prefix, self->prefix_length);
    }
    return out + self->prefix_length;
}

static void end_row(events_output *self, char *out, const char *reason)
{
    if (self->reasons) {
        *out++ = ',';
        out = stpcpy(out, reason);
    }
    *out++ = '\n';
    self->used = (size_t)(out - self->buffer);
    SL_ASSERT(self->used <= BUFFER_BYTES);
}

/* Ends the column `actor`, leaves `other` empty, and writes `x` and `y`. */
static char *put_coordinates(char *out, int32_t x, int32_t y)
{
    *out++ = ',';
    *out++ = ',';
    out = csv_put_unsigned(out, (uint32_t)x);
    *out++ = ',';
    return csv_put_unsigned(out, (uint32_t)y);
}

static char *put_id(const events_output *self, char *out, uint64_t id)
{
    return put_label(self, out, id_map_label(&self->game->actors, id));
}

static void write_patch(events_output *self, int32_t x, int32_t y, uint64_t cells)
{
    for (; cells != 0; cells &= cells - 1) {
        int bit = (int)sl_lowest_bit(cells);
        end_row(self, put_coordinates(begin_row(self), x + bit % 8, y + bit / 8), "");
    }
}

static void write_cells(events_output *self, uint32_t team, const sightline_deltas *deltas,
                        bool shown)
{
    if (deltas->cell_count > 0) {
        set_prefix(self, team, shown ? "cell_visible" : "cell_hidden");
    }
    for (size_t i = 0; i < deltas->cell_count; i++) {
        const sightline_cell_delta *patch = &deltas->cells[i];
        write_patch(self, patch->x, patch->y, shown ? patch->shown : patch->hidden);
    }
}

static void write_explored(events_output *self, uint32_t team, const sightline_deltas *deltas,
                           bool explored)
{
    if (deltas->explored_count > 0) {
        set_prefix(self, team, explored ? "cell_explored" : "cell_forgotten");
    }
    for (size_t i = 0; i < deltas->explored_count; i++) {
        const sightline_explored_delta *patch = &deltas->explored[i];
        write_patch(self, patch->x, patch->y, explored ? patch->explored : patch->forgotten);
    }
}

static void write_actors(events_output *self, uint32_t team, const char *event,
                         const sightline_actor_delta *actors, size_t count)
{
    static const char *const reasons[] = {[SIGHTLINE_REASON_ENTERED] = "entered",
                                          [SIGHTLINE_REASON_SPAWNED] = "spawned",
                                          [SIGHTLINE_REASON_LEFT] = "left",
                                          [SIGHTLINE_REASON_REMOVED] = "removed"};
    if (count > 0) {
        set_prefix(self, team, event);
    }
    for (size_t i = 0; i < count; i++) {
        char *out = put_id(self, begin_row(self), actors[i].id);
        end_row(self, stpcpy(out, ",,,"), reasons[actors[i].reason]);
    }
}

static void write_ghosts(events_output *self, uint32_t team, const char *event,
                         const sightline_ghost *ghosts, size_t count)
{
    if (count > 0) {
        set_prefix(self, team, event);
    }
    for (size_t i = 0; i < count; i++) {
        char *out = put_id(self, begin_row(self), ghosts[i].id);
        end_row(self, put_coordinates(out, ghosts[i].cell.x, ghosts[i].cell.y), "");
    }
}

static void write_pairs(events_output *self, const char *event, const sightline_pair_delta *pairs,
                        size_t count)
{
    if (count > 0) {
        set_prefix(self, SIGHTLINE_TEAM_NONE, event);
    }
    for (size_t i = 0; i < count; i++) {
        label a = id_map_label(&self->game->actors, pairs[i].a_id);
        label b = id_map_label(&self->game->actors, pairs[i].b_id);
        bool ordered = label_compare(a, b) < 0;
        char *out = put_label(self, begin_row(self), ordered ? a : b);
        *out++ = ',';
        end_row(self, stpcpy(put_label(self, out, ordered ? b : a), ",,"), "");
    }
}

static void write_sights(events_output *self, const char *event,
                         const sightline_sight_delta *sights, size_t count)
{
    if (count > 0) {
        set_prefix(self, SIGHTLINE_TEAM_NONE, event);
    }
    for (size_t i = 0; i < count; i++) {
        char *out = put_id(self, begin_row(self), sights[i].watcher_id);
        *out++ = ',';
        end_row(self, stpcpy(put_id(self, out, sights[i].target_id), ",,"), "");
    }
}

static void write_losses(events_output *self, uint32_t team, const sightline_deltas *deltas)
{
    write_cells(self, team, deltas, false);
    write_actors(self, team, "actor_hidden", deltas->hidden, deltas->hidden_count);
    write_actors(self, team, "contact_lost", deltas->contacts_lost, deltas->contacts_lost_count);
    write_ghosts(self, team, "ghost_dropped", deltas->ghosts_dropped, deltas->ghosts_dropped_count);
}

static void write_gains(events_output *self, uint32_t team, const sightline_deltas *deltas)
{
    write_cells(self, team, deltas, true);
    write_actors(self, team, "actor_visible", deltas->shown, deltas->shown_count);
    write_actors(self, team, "contact_gained", deltas->contacts_gained,
                 deltas->contacts_gained_count);
    write_ghosts(self, team, "ghost_added", deltas->ghosts_added, deltas->ghosts_added_count);
    if (deltas->explored_all || deltas->explored_forgotten) {
        set_prefix(self, team, deltas->explored_all ? "explored_all" : "explored_forgotten");
        end_row(self, stpcpy(begin_row(self), ",,,"), "");
    }
    /* These changes start from a reset of the explored cells, so even the losses come after it. */
    write_explored(self, team, deltas, false);
    write_explored(self, team, deltas, true);
}

/* Writes the first rows of a team that a trace has just named. The team may have seen
 * always-visible actors for many frames without any row. So its first rows give every actor and
 * ghost that it knows, and not only this frame's deltas. */
static bool write_new_team(events_output *self, uint32_t team, sightline_deltas deltas,
                           cli_error *error)
{
    const sightline_world *world = self->game->world;
    size_t count = 0;
    (void)sightline_team_actors(world, team, NULL, 0, &count);
    sightline_actor *actors = calloc(count + 1, sizeof *actors);
    sightline_actor_delta *shown = calloc(count + 1, sizeof *shown);
    bool ok = actors != NULL && shown != NULL;
    if (ok) {
        (void)sightline_team_actors(world, team, actors, count, &count);
        for (size_t i = 0, next_delta = 0; i < count; i++) {
            sightline_actor_options options = sightline_actor_defaults();
            (void)sightline_actor_get(world, actors[i], &options);
            shown[i] = (sightline_actor_delta){actors[i], options.id, SIGHTLINE_REASON_ENTERED};
            /* Both lists are in spawn order. An actor that has a real delta keeps its reason. */
            if (next_delta < deltas.shown_count &&
                deltas.shown[next_delta].actor.bits == actors[i].bits) {
                shown[i] = deltas.shown[next_delta++];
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
    events_output *self = state;
    sightline_pair_deltas pairs = {0};
    sightline_sight_deltas sights = {0};
    if (settings_want_pairs(&game->settings) &&
        (!check_status(sightline_pairs_deltas(game->world, &pairs), "read the pairs", error) ||
         !check_status(sightline_watchers_deltas(game->world, &sights), "read the watchers' deltas",
                       error))) {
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
    write_sights(self, "sight_lost", sights.lost, sights.lost_count);
    for (uint32_t team = 0; team < game->teams; team++) {
        if (!check_status(sightline_team_deltas(game->world, team, &deltas), "read the deltas",
                          error)) {
            return false;
        }
        if (team < game->previous_teams) {
            write_gains(self, team, &deltas);
        } else if (!write_new_team(self, team, deltas, error)) {
            return false;
        }
    }
    write_pairs(self, "pair_visible", pairs.shown, pairs.shown_count);
    write_sights(self, "sight_gained", sights.gained, sights.gained_count);
    flush(self);
    return output_check(self->file, error);
}

static bool write_header(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    events_output *self = state;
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

static const option_spec flags[] = {
    {"events", "FILE", "every change as CSV; - is standard output", option_parse_text,
     OPTION_MEMBER(events_output, path), 0, 0},
    {"reasons", NULL, "add a column that says why an actor came or went", option_parse_bool,
     OPTION_MEMBER(events_output, reasons), 0, 0},
    {0}};

const observer events_observer = {.flags = flags,
                                  .state_size = sizeof(events_output),
                                  .begin = write_header,
                                  .frame = write_frame};
