/* --html: records what the library computed, for a page that replays it.
 *
 * A recording is its entries, each with its length before it, then a 0, then the legend. An entry
 * is a frame's number and costs, and what differs from the entry before: terrain, teams, actors.
 * It is private to the page that it is written into. */
#include "cli/run/csv_fields.h"
#include "cli/show/game_queries.h"
#include "cli/show/html_writer.h"
#include "cli/show/observers.h"
#include "cli/show/record_actors.h"
#include "cli/show/record_map.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PAGE_CELLS = 2048 * 2048, MAX_ENTRIES = 250000 };

/* Of the frames since the last entry: the longest step, and the sums of the deltas. */
typedef struct costs {
    uint64_t frames, step_ns, cells, actors, pairs;
} costs;

typedef struct page {
    const char *path;
    chosen_frame from, to;
    uint32_t every;

    output_file *file;
    document document;
    recorded_ground ground;
    recorded_actors actors;
    tape entry, length;
    costs costs;
    uint64_t entries, recorded_bytes;
    bool finished; /* `to` is behind */
} page;

static void add_costs(costs *sum, const game_state *game)
{
    sum->frames++;
    sum->step_ns = game->step_ns > sum->step_ns ? game->step_ns : sum->step_ns;
    for (uint32_t team = 0; team < game->teams; team++) {
        sightline_deltas deltas = {0};
        (void)sightline_team_deltas(game->world, team, &deltas);
        for (size_t i = 0; i < deltas.cell_count; i++) {
            sum->cells += sl_count_bits(deltas.cells[i].shown | deltas.cells[i].hidden);
        }
        sum->actors += deltas.shown_count + deltas.hidden_count;
    }
    sightline_pair_deltas pairs = {0};
    if (sightline_pairs_deltas(game->world, &pairs) == SIGHTLINE_OK) {
        sum->pairs += pairs.shown_count + pairs.hidden_count;
    }
}

static bool too_long(const game_state *game, const char *limit, int value, cli_error *error)
{
    return error_bad_input(error,
                           "--html: at frame %" PRId64 " the page passes its limit of %d %s; thin "
                           "it with --html-every N, or cut it with --html-from and --html-to",
                           game->frame, value, limit);
}

/* Writes the tape out and empties it. */
static bool send(page *self, tape *bytes, const game_state *game, cli_error *error)
{
    self->recorded_bytes += bytes->size;
    if (bytes->fault == TAPE_NO_MEMORY) {
        return error_out_of_memory(error);
    }
    if (bytes->fault == TAPE_TOO_LONG || self->recorded_bytes > MAX_RECORDING) {
        return too_long(game, "MiB unpacked", MAX_RECORDING_MIB, error);
    }
    document_write(&self->document, bytes->bytes, bytes->size);
    bytes->size = 0;
    return output_check(self->file, error);
}

static bool record_entry(page *self, const game_state *game, cli_error *error)
{
    if (self->entries++ == MAX_ENTRIES) {
        return too_long(game, "frames", MAX_ENTRIES, error);
    }
    tape *entry = &self->entry;
    char number[24];
    *put_signed(number, game->frame) = '\0';
    tape_text(entry, number);
    tape_number(entry, self->costs.step_ns);
    tape_number(entry, self->costs.cells);
    tape_number(entry, self->costs.actors);
    tape_number(entry, self->costs.pairs);
    self->costs = (costs){0};

    record_terrain(&self->ground, game, entry);
    record_teams(&self->ground, game, entry);
    if (!record_actors(&self->actors, game, entry, error)) {
        return false;
    }
    tape_number(&self->length, entry->size);
    return send(self, &self->length, game, error) && send(self, entry, game, error);
}

static bool follow_frame(void *state, const game_state *game, cli_error *error)
{
    page *self = state;
    if (self->finished ||
        (self->entries == 0 && self->from.given && !frame_reached(game, self->from))) {
        return true;
    }
    if (self->entries == 0 && self->to.given && game->frame > self->to.number) {
        return check_frame(game, self->to, error) || error_add_context(error, "--html-to");
    }
    recorded_ground_follow(&self->ground, game);
    add_costs(&self->costs, game);
    self->finished = frame_reached(game, self->to);
    bool due = self->entries == 0 || self->finished || self->costs.frames >= self->every;
    return !due || record_entry(self, game, error);
}

static void describe_veil(tape *to, veil over)
{
    tape_bytes(to, &over.colour, sizeof over.colour);
    tape_number(to, over.percent);
}

static void describe_team(tape *to, const game_state *game, uint32_t team)
{
    emblem shape = team_emblem(team);
    tape_number(to, team + 1);
    tape_text(to, label_format(game_team_label(game, team)).text);
    tape_bytes(to, &shape.colour, sizeof shape.colour);
    tape_number(to, shape.sides);
    tape_number(to, shape.turn);
    tape_number(to, shape.percent);
    tape_number(to, shape.core);
}

static void describe_legend(const page *self, const game_state *game, tape *to)
{
    tape_text(to, basename(game->name));
    tape_text(to, model_name(game->settings.world.model));
    tape_number(to, game->terrain.width);
    tape_number(to, game->terrain.height);
    tape_number(to, self->every);
    tape_number(to, settings_want_pairs(&game->settings));
    describe_veil(to, veil_explored);
    describe_veil(to, veil_unseen);
    describe_veil(to, veil_unseen_by_all);
    tape_number(to, TINT_PERCENT);
    /* A trace has teams for the numbers that it skips, and nobody wants to choose those. */
    for (uint32_t team = 0; team < game->teams; team++) {
        if (game->trace == NULL || self->actors.teams_used[team]) {
            describe_team(to, game, team);
        }
    }
    describe_team(to, game, SIGHTLINE_TEAM_NONE);
    tape_number(to, 0);
}

static bool finish(void *state, const game_state *game, cli_error *error)
{
    page *self = state;
    if (self->entries == 0 && !check_frame(game, self->from, error)) {
        return error_add_context(error, "--html-from");
    }
    if ((self->entries == 0 || self->costs.frames > 0) && !record_entry(self, game, error)) {
        return false;
    }
    tape_number(&self->entry, 0);
    describe_legend(self, game, &self->entry);
    if (!send(self, &self->entry, game, error)) {
        return false;
    }
    document_end(&self->document);
    return output_check(self->file, error);
}

static bool open_page(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    page *self = state;
    if (self->path == NULL) {
        return error_bad_input(error, "--html-every, --html-from and --html-to need --html FILE");
    }
    if (self->from.given && self->to.given && self->from.number > self->to.number) {
        return error_bad_input(error, "--html-from is after --html-to");
    }
    if ((uint64_t)game->terrain.width * game->terrain.height > MAX_PAGE_CELLS) {
        return error_bad_input(
            error,
            "--html: a page holds at most %d cells, such as 2048 x 2048, and this "
            "map is %u x %u; --png can draw it",
            MAX_PAGE_CELLS, game->terrain.width, game->terrain.height);
    }
    self->every = self->every > 0 ? self->every : 1;
    self->file = output_set_open(outputs, "html", self->path, error);
    return self->file != NULL && document_begin(&self->document, self->file->stream, error);
}

static void release(void *state)
{
    page *self = state;
    document_free(&self->document);
    recorded_ground_free(&self->ground);
    recorded_actors_free(&self->actors);
    free(self->entry.bytes);
    free(self->length.bytes);
}

static const option_spec flags[] = {
    {"html", "FILE", "one page that replays the match", option_parse_text,
     OPTION_MEMBER(page, path), 0, 0},
    {"html-from", "N", "the first frame of the page", field_frame, OPTION_MEMBER(page, from), 0, 0},
    {"html-to", "N", "the last frame of the page", field_frame, OPTION_MEMBER(page, to), 0, 0},
    {"html-every", "N", "keep one frame in N (default 1)", option_parse_integer,
     OPTION_MEMBER(page, every), 1, 1000000000},
    {0}};

const observer html_observer = {.flags = flags,
                                .state_size = sizeof(page),
                                .begin = open_page,
                                .frame = follow_frame,
                                .end = finish,
                                .release = release};
