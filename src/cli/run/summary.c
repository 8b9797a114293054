/* The summary that `run` prints when no other output replaces it: the fog as text, each team's
 * totals, and the step times. */
#include "cli/common/unicode.h"
#include "cli/playback/team_counts.h"
#include "cli/run/ascii_map.h"
#include "cli/run/observers.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* Step times go into a logarithmic histogram, so a run of any length needs the same memory. Each
 * bin is about 1% wider than the one before, and the last is at e^30 nanoseconds. */
enum { BINS_PER_LOG_UNIT = 100, BIN_COUNT = 30 * BINS_PER_LOG_UNIT };

typedef struct team_totals {
    uint64_t cell_deltas, actor_deltas;
    team_actor_counts actors;
    uint64_t visible, explored;
} team_totals;

typedef struct summary {
    const output_set *outputs;
    team_totals teams[SIGHTLINE_MAX_TEAMS];
    uint64_t pairs_shown, pairs_hidden;
    uint64_t steps, total_ns, slowest_ns;
    uint64_t bins[BIN_COUNT];
} summary;

static bool remember_outputs(void *state, const game_state *game, output_set *outputs,
                             cli_error *error)
{
    (void)game;
    (void)error;
    ((summary *)state)->outputs = outputs;
    return true;
}

static void add_step_time(summary *self, uint64_t ns)
{
    self->steps++;
    self->total_ns += ns;
    if (ns > self->slowest_ns) {
        self->slowest_ns = ns;
    }
    self->bins[(size_t)fmin(BIN_COUNT - 1, log((double)ns + 1) * BINS_PER_LOG_UNIT)]++;
}

static bool add_frame(void *state, const game_state *game, cli_error *error)
{
    summary *self = state;
    if (self->outputs->no_summary) {
        return true;
    }
    if (!game->refreshed) {
        add_step_time(self, game->step_ns);
    }
    for (uint32_t team = 0; team < game->teams; team++) {
        sightline_deltas deltas;
        if (!check_status(sightline_team_deltas(game->world, team, &deltas), "read the deltas",
                          error)) {
            return false;
        }
        self->teams[team].actor_deltas += deltas.shown_count + deltas.hidden_count;
        for (size_t i = 0; i < deltas.cell_count; i++) {
            self->teams[team].cell_deltas +=
                sl_count_bits(deltas.cells[i].shown | deltas.cells[i].hidden);
        }
    }
    sightline_pair_deltas pairs;
    if (sightline_pairs_deltas(game->world, &pairs) == SIGHTLINE_OK) {
        self->pairs_shown += pairs.shown_count;
        self->pairs_hidden += pairs.hidden_count;
    }
    return true;
}

static double percentile_ms(const summary *self, double fraction)
{
    SL_ASSERT(self->steps > 0 && fraction <= 1);
    size_t bin = 0;
    for (uint64_t below = self->bins[0]; (double)below < fraction * (double)self->steps;) {
        below += self->bins[++bin];
    }
    return fmin(exp(((double)bin + 0.5) / BINS_PER_LOG_UNIT), (double)self->slowest_ns) / 1e6;
}

static bool count_teams(summary *self, const game_state *game, cli_error *error)
{
    uint8_t *bits = malloc(bitmap_bytes(game));
    bool ok = bits != NULL || error_out_of_memory(error);
    bool resumed = game->loaded != NULL;
    for (uint32_t team = 0; ok && team < game->teams; team++) {
        team_totals *totals = &self->teams[team];
        ok = count_actors(game, team, &totals->actors, error);
        /* A trace has room for many teams that it never uses, so their bitmaps are not read. */
        if (game->scenario != NULL || totals->cell_deltas > 0 || totals->actors.own > 0 ||
            resumed) {
            totals->visible = count_visible(game, team, bits);
            totals->explored = count_explored(game, team, bits);
        }
    }
    free(bits);
    return ok;
}

static void print_fog(const summary *self, const game_state *game)
{
    uint32_t teams[MAX_ASCII_MAPS];
    size_t count = 0;
    for (uint32_t team = 0; team < game->teams && count < MAX_ASCII_MAPS; team++) {
        if (self->teams[team].explored > 0) {
            teams[count++] = team;
        }
    }
    if (count > 0) {
        print_ascii_maps(game, teams, count);
        putchar('\n');
    }
}

static void print_teams(const summary *self, const game_state *game)
{
    printf("%-8s %8s %10s %10s %12s %12s %12s\n", "team", "actors", "visible", "explored",
           "enemies seen", "cell deltas", "actor deltas");
    for (uint32_t team = 0; team < game->teams; team++) {
        const team_totals *totals = &self->teams[team];
        if (totals->actors.own + totals->explored + totals->actor_deltas == 0) {
            continue;
        }
        printf("%-8s %8" PRIu64 " %10" PRIu64 " %10" PRIu64 " %12" PRIu64 " %12" PRIu64
               " %12" PRIu64 "\n",
               label_printable(game_team_label(game, team)).text, totals->actors.own,
               totals->visible, totals->explored, totals->actors.enemies_seen, totals->cell_deltas,
               totals->actor_deltas);
    }
}

/* Lists the events that removed no unit, so that the user notices one that should have. */
static void print_update_words(const update_words *seen)
{
    if (seen->count == 0) {
        return;
    }
    printf("\nevents that only updated a unit (see --remove-event):");
    for (size_t i = 0; i < seen->count; i++) {
        printf("%s %s", i > 0 ? "," : "", label_printable((label){0, seen->words[i]}).text);
    }
    puts(seen->has_more ? " and more" : "");
}

static void print_times(const summary *self, const game_state *game)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    (void)sightline_world_get_options(game->world, &options);
    putchar('\n');
    if (settings_want_pairs(&game->settings)) {
        printf("pairs: %" PRIu64 " became visible and %" PRIu64 " hidden\n", self->pairs_shown,
               self->pairs_hidden);
    }
    if (self->steps > 0) {
        printf("frame time: median %.3f ms, p99 %.3f ms, slowest %.3f ms, in all %.1f ms\n",
               percentile_ms(self, 0.5), percentile_ms(self, 0.99), (double)self->slowest_ns / 1e6,
               (double)self->total_ns / 1e6);
    }
    printf("threads: %u, simd: %s, state hash: %016" PRIx64 "\n", options.threads,
           simd_name(options.simd), sightline_world_hash(game->world));
}

static bool print_summary(void *state, const game_state *game, cli_error *error)
{
    summary *self = state;
    if (self->outputs->no_summary) {
        return true;
    }
    if (!count_teams(self, game, error)) {
        return false;
    }
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s", game->name);
    replace_control_characters(name);
    printf("%s: %" PRIu64 " frame%s on %u x %u cells, model %s\n\n", name, self->steps,
           self->steps == 1 ? "" : "s", game->terrain.width, game->terrain.height,
           model_name(game->settings.world.model));
    print_fog(self, game);
    print_teams(self, game);
    if (game->trace != NULL) {
        print_update_words(&game->trace->updates);
    }
    print_times(self, game);
    return true;
}

const observer summary_observer = {.state_size = sizeof(summary),
                                   .begin = remember_outputs,
                                   .frame = add_frame,
                                   .end = print_summary};
