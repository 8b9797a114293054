/* The output of --html: a page that shows what the library computed, and holds that as page data.
 *
 * The page data is a list of entries, each with its length before it, then a 0, and then the
 * legend. An entry has a frame's number and costs, and then the changes to the actors, the terrain,
 * the teams and the rules of pairs since the entry before. The legend has what is the same for all
 * frames, such as the map's size and the names. Only its own page reads the data, so the format may
 * change. */
#include "cli/common/array.h"
#include "cli/show/game_queries.h"
#include "cli/show/html_writer.h"
#include "cli/show/observers.h"
#include "cli/show/page_actors.h"
#include "cli/show/page_map.h"
#include "cli/show/page_pairs.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PAGE_CELLS = 2048 * 2048, MAX_ENTRIES = 250000 };

/* These are the costs of the frames since the last entry: the longest step, and the sums of the
 * deltas. */
typedef struct entry_costs {
    uint64_t frames, step_ns, cells, actors, pairs;
} entry_costs;

typedef struct html_output {
    const char *path;
    frame_option from, to;
    uint32_t every;

    output_file *file;
    html_writer writer;
    map_encoder map;
    actor_encoder actors;
    byte_buffer entry, entry_length;
    byte_buffer pair_rules, previous_pair_rules;
    entry_costs costs;
    uint64_t entry_count, data_bytes;
    bool finished; /* The last frame that was asked for has its entry. */
} html_output;

static void add_costs(entry_costs *sum, const game_state *game)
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

static bool fail_over_limit(const game_state *game, const char *limit, int value, cli_error *error)
{
    return error_bad_input(error,
                           "--html: at frame %" PRId64 " the page passes its limit of %d %s; thin "
                           "it with --html-every N, or cut it with --html-from and --html-to",
                           game->frame, value, limit);
}

/* Passes the buffer's bytes to the writer, and empties the buffer. */
static bool flush_buffer(html_output *self, byte_buffer *bytes, const game_state *game,
                         cli_error *error)
{
    self->data_bytes += bytes->size;
    if (bytes->error == BUFFER_NO_MEMORY) {
        return error_out_of_memory(error);
    }
    if (bytes->error == BUFFER_TOO_LONG || self->data_bytes > MAX_PAGE_DATA_BYTES) {
        return fail_over_limit(game, "MiB unpacked", MAX_PAGE_DATA_MIB, error);
    }
    html_writer_write(&self->writer, bytes->bytes, bytes->size);
    bytes->size = 0;
    return output_check(self->file, error);
}

static bool encode_entry(html_output *self, const game_state *game, cli_error *error)
{
    SL_ASSERT(self->entry.size == 0 && self->entry_length.size == 0);
    if (self->entry_count++ == MAX_ENTRIES) {
        return fail_over_limit(game, "frames", MAX_ENTRIES, error);
    }
    byte_buffer *entry = &self->entry;
    char number[24];
    (void)snprintf(number, sizeof number, "%" PRId64, game->frame);
    buffer_put_text(entry, number);
    buffer_put_number(entry, sightline_world_frame(game->world));
    buffer_put_number(entry, self->costs.step_ns);
    buffer_put_number(entry, self->costs.cells);
    buffer_put_number(entry, self->costs.actors);
    buffer_put_number(entry, self->costs.pairs);
    self->costs = (entry_costs){0};

    if (!encode_actors(&self->actors, game, entry, error)) {
        return false;
    }
    encode_terrain(&self->map, game, entry);
    encode_teams(&self->map, game, &self->actors.serials, entry);
    encode_pair_rules(game, &self->pair_rules);
    buffer_put_if_changed(entry, &self->previous_pair_rules, &self->pair_rules);

    buffer_put_number(&self->entry_length, entry->size);
    return flush_buffer(self, &self->entry_length, game, error) &&
           flush_buffer(self, entry, game, error);
}

static bool observe_frame(void *state, const game_state *game, cli_error *error)
{
    html_output *self = state;
    if (self->finished ||
        (self->entry_count == 0 && self->from.given && !frame_reached(game, self->from))) {
        return true;
    }
    if (self->entry_count == 0 && self->to.given && game->frame > self->to.number) {
        return check_frame(game, self->to, error) || error_add_context(error, "--html-to");
    }
    map_encoder_note_changes(&self->map, game);
    add_costs(&self->costs, game);
    self->finished = frame_reached(game, self->to);
    bool due = self->entry_count == 0 || self->finished || self->costs.frames >= self->every;
    return !due || encode_entry(self, game, error);
}

static void encode_overlay(byte_buffer *out, overlay over)
{
    buffer_put_bytes(out, &over.colour, sizeof over.colour);
    buffer_put_number(out, over.percent);
}

static void encode_team(byte_buffer *out, const game_state *game, uint32_t team)
{
    marker_style style = team_marker_style(team);
    buffer_put_number(out, team + 1);
    buffer_put_text(out, label_format(game_team_label(game, team)).text);
    buffer_put_bytes(out, &style.colour, sizeof style.colour);
    buffer_put_number(out, style.sides);
    buffer_put_number(out, style.rotation);
    buffer_put_number(out, style.size_percent);
    buffer_put_number(out, style.dot);
}

/* Writes the number as text that reads back as the same double. */
static void encode_real(byte_buffer *out, double number)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%.17g", number);
    buffer_put_text(out, text);
}

static void encode_names(const html_output *self, const game_state *game, byte_buffer *out)
{
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        buffer_put_text(out, game->names->senses[sense]);
        buffer_put_number(out, game->settings.world.senses[sense].effect);
        buffer_put_number(out, game->settings.world.senses[sense].coarseness);
    }
    for (uint32_t kind = 0; kind < COUNT_OF(game->names->kinds); kind++) {
        buffer_put_text(out, game->names->kinds[kind]);
    }
    buffer_put_number(out, self->actors.serials.count);
    buffer_append(out, &self->actors.serials.names);
}

static void encode_legend(const html_output *self, const game_state *game, byte_buffer *out)
{
    buffer_put_text(out, basename(game->name));
    buffer_put_text(out, model_name(game->settings.world.model));
    buffer_put_number(out, game->terrain.width);
    buffer_put_number(out, game->terrain.height);
    buffer_put_number(out, self->every);
    encode_real(out, game->settings.world.origin.x);
    encode_real(out, game->settings.world.origin.y);
    encode_real(out, game->settings.world.cell_size);
    sightline_pair_stats pairs = {0};
    buffer_put_number(out, sightline_pairs_stats(game->world, &pairs) == SIGHTLINE_OK);
    encode_overlay(out, overlay_explored);
    encode_overlay(out, overlay_unseen);
    encode_overlay(out, overlay_unseen_by_all);
    buffer_put_number(out, TINT_PERCENT);
    /* A trace also has teams for the numbers that it skips. The page does not offer those. */
    for (uint32_t team = 0; team < game->teams; team++) {
        if (game->trace == NULL || self->actors.teams_used[team]) {
            encode_team(out, game, team);
        }
    }
    encode_team(out, game, SIGHTLINE_TEAM_NONE);
    buffer_put_number(out, 0);
    encode_names(self, game, out);
}

static bool finish(void *state, const game_state *game, cli_error *error)
{
    html_output *self = state;
    if (self->entry_count == 0 && !check_frame(game, self->from, error)) {
        return error_add_context(error, "--html-from");
    }
    if ((self->entry_count == 0 || self->costs.frames > 0) && !encode_entry(self, game, error)) {
        return false;
    }
    buffer_put_number(&self->entry, 0);
    encode_legend(self, game, &self->entry);
    if (!flush_buffer(self, &self->entry, game, error)) {
        return false;
    }
    html_writer_end(&self->writer);
    return output_check(self->file, error);
}

static bool open_page(void *state, const game_state *game, output_set *outputs, cli_error *error)
{
    html_output *self = state;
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
    return self->file != NULL && html_writer_begin(&self->writer, self->file->stream, error);
}

static void release(void *state)
{
    html_output *self = state;
    html_writer_free(&self->writer);
    map_encoder_free(&self->map);
    actor_encoder_free(&self->actors);
    free(self->entry.bytes);
    free(self->entry_length.bytes);
    free(self->pair_rules.bytes);
    free(self->previous_pair_rules.bytes);
}

static const option_spec flags[] = {{"html", "FILE", "one page that replays the match",
                                     option_parse_text, OPTION_MEMBER(html_output, path), 0, 0},
                                    {"html-from", "N", "the first frame of the page",
                                     option_parse_frame, OPTION_MEMBER(html_output, from), 0, 0},
                                    {"html-to", "N", "the last frame of the page",
                                     option_parse_frame, OPTION_MEMBER(html_output, to), 0, 0},
                                    {"html-every", "N", "keep one frame in N (default 1)",
                                     option_parse_integer, OPTION_MEMBER(html_output, every), 1,
                                     1000000000},
                                    {0}};

const observer html_observer = {.flags = flags,
                                .state_size = sizeof(html_output),
                                .begin = open_page,
                                .frame = observe_frame,
                                .end = finish,
                                .release = release};
