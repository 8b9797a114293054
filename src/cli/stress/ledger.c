#include "cli/stress/ledger.h"

#include "cli/stress/digest.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The pairs of about this many actors are listed in one audit. */
enum { PAIRS_AUDITED = 64 };

bool ledger_open(ledger *self, const sightline_world *world, uint32_t ids, cli_error *error)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    *self = (ledger){0};
    if (!check_status(sightline_world_get_options(world, &options), "read the options", error)) {
        return false;
    }
    size_t stride = (options.width + 7) / 8;
    size_t size = stride * options.height;
    *self = (ledger){.width = options.width,
                     .height = options.height,
                     .teams = options.teams,
                     .ids = ids,
                     .stride = stride,
                     .bitmap_size = size,
                     .visible = calloc(options.teams, size),
                     .explored = calloc(options.teams, size),
                     .scratch = malloc(size),
                     .accounts = calloc(ids, sizeof(account)),
                     .actors = calloc(ids, sizeof(sightline_actor)),
                     .partners = calloc(ids, sizeof(sightline_actor))};
    return (self->visible && self->explored && self->scratch && self->accounts && self->actors &&
            self->partners) ||
           error_out_of_memory(error);
}

void ledger_close(ledger *self)
{
    free(self->visible);
    free(self->explored);
    free(self->scratch);
    free(self->accounts);
    free(self->actors);
    free(self->partners);
}

/* False if it shows what was visible, hides what was not, or lies outside the grid. */
static bool enter_patch(ledger *self, uint32_t team, const sightline_cell_delta *patch)
{
    for (uint32_t row = 0; row < 8; row++) {
        uint8_t shown = (uint8_t)(patch->shown >> 8 * row);
        uint8_t hidden = (uint8_t)(patch->hidden >> 8 * row);
        uint32_t y = (uint32_t)patch->y + row;
        if ((shown | hidden) == 0) {
            continue;
        }
        size_t at = team * self->bitmap_size + y * self->stride + (uint32_t)patch->x / 8;
        if ((uint32_t)patch->x >= self->width || y >= self->height ||
            (shown & self->visible[at]) != 0 || (hidden & ~self->visible[at]) != 0) {
            return false;
        }
        self->visible[at] ^= shown | hidden;
        self->explored[at] |= shown;
    }
    return true;
}

static bool enter_cells(ledger *self, uint32_t team, const sightline_deltas *news, cli_error *error)
{
    for (size_t i = 0; i < news->cell_count; i++) {
        if (!enter_patch(self, team, &news->cells[i])) {
            return error_failure(error, "the delta of the cells at (%d, %d) is no change",
                                 news->cells[i].x, news->cells[i].y);
        }
    }
    uint8_t *explored = self->explored + team * self->bitmap_size;
    if (news->explored_forgotten) {
        memcpy(explored, self->visible + team * self->bitmap_size, self->bitmap_size);
    }
    for (uint32_t y = 0; news->explored_all && y < self->height; y++) {
        memset(explored + y * self->stride, UINT8_MAX, self->stride);
        explored[(y + 1) * self->stride - 1] =
            (uint8_t)(UINT8_MAX >> (self->stride * 8 - self->width));
    }
    return true;
}

typedef struct sightings {
    const char *name;
    const sightline_actor_delta *actors;
    size_t count;
    bool contacts, gained;
} sightings;

static bool enter_sightings(ledger *self, uint32_t team, const sightings *list, cli_error *error)
{
    uint64_t bit = UINT64_C(1) << team % 64;
    for (size_t i = 0; i < list->count; i++) {
        uint64_t id = list->actors[i].id;
        account *own = &self->accounts[id % self->ids];
        uint64_t *word = &(list->contacts ? &own->contact_of : &own->seen_by)->words[team / 64];
        if (id >= self->ids || ((*word & bit) != 0) == list->gained) {
            return error_failure(error, "the delta '%s' of actor %" PRIu64 " is no change",
                                 list->name, id);
        }
        *word ^= bit;
    }
    self->sightings += list->gained ? list->count : -list->count;
    return true;
}

static uint64_t sum_of_ghosts(const sightline_ghost *ghosts, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += digest_ghost(&ghosts[i]);
    }
    return sum;
}

static bool enter_team(ledger *self, const sightline_world *world, uint32_t team, cli_error *error)
{
    sightline_deltas news;
    if (!check_status(sightline_team_deltas(world, team, &news), "read the deltas", error)) {
        return false;
    }
    const sightings lists[] = {
        {"hidden", news.hidden, news.hidden_count, false, false},
        {"shown", news.shown, news.shown_count, false, true},
        {"contact lost", news.contacts_lost, news.contacts_lost_count, true, false},
        {"contact gained", news.contacts_gained, news.contacts_gained_count, true, true}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        if (!enter_sightings(self, team, &lists[i], error)) {
            return false;
        }
    }
    self->ghosts[team] += sum_of_ghosts(news.ghosts_added, news.ghosts_added_count) -
                          sum_of_ghosts(news.ghosts_dropped, news.ghosts_dropped_count);
    return enter_cells(self, team, &news, error);
}

static void enter_pairs(ledger *self, const sightline_pair_delta *pairs, size_t count,
                        uint64_t sign)
{
    for (size_t i = 0; i < count; i++) {
        self->accounts[pairs[i].a_id % self->ids].partners += sign * random_mix(pairs[i].b.bits);
        self->accounts[pairs[i].b_id % self->ids].partners += sign * random_mix(pairs[i].a.bits);
    }
}

bool ledger_enter(ledger *self, const sightline_world *world, cli_error *error)
{
    for (uint32_t team = 0; team < self->teams; team++) {
        if (!enter_team(self, world, team, error)) {
            return error_add_context(error, "team %u", team);
        }
    }
    sightline_pair_deltas pairs;
    if (sightline_pairs_deltas(world, &pairs) == SIGHTLINE_OK) {
        enter_pairs(self, pairs.hidden, pairs.hidden_count, UINT64_MAX);
        enter_pairs(self, pairs.shown, pairs.shown_count, 1);
    }
    return true;
}

/* What differs, or NULL. */
static const char *audit_team(ledger *self, const sightline_world *world, uint32_t team)
{
    size_t size = self->bitmap_size;
    if (sightline_team_visible_cells(world, team, self->scratch, size) != SIGHTLINE_OK ||
        memcmp(self->scratch, self->visible + team * size, size) != 0) {
        return "visible cells";
    }
    if (sightline_team_explored_cells(world, team, self->scratch, size) != SIGHTLINE_OK ||
        memcmp(self->scratch, self->explored + team * size, size) != 0) {
        return "explored cells";
    }
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    bool same = sightline_team_ghosts(world, team, &ghosts, &count) == SIGHTLINE_OK &&
                sum_of_ghosts(ghosts, count) == self->ghosts[team];
    return same ? NULL : "ghosts";
}

/* Those whom it sees, and those who see it unseen. Without a matrix there are none. */
static uint64_t sum_of_partners(ledger *self, const sightline_world *world, sightline_actor actor)
{
    sightline_filter all = sightline_filter_defaults();
    all.unseen_too = true;
    uint64_t sum = 0;
    size_t count = 0;
    (void)sightline_actor_sees(world, actor, &all, self->partners, self->ids, &count);
    for (size_t i = 0; i < count && i < self->ids; i++) {
        sum += random_mix(self->partners[i].bits);
    }
    (void)sightline_actor_seen_by(world, actor, &all, self->partners, self->ids, &count);
    for (size_t i = 0; i < count && i < self->ids; i++) {
        bool counted = false;
        (void)sightline_pair_sees(world, actor, self->partners[i], &counted);
        sum += counted ? 0 : random_mix(self->partners[i].bits);
    }
    return sum;
}

static uint64_t size_of_set(const sightline_team_set *set)
{
    uint64_t size = 0;
    for (size_t i = 0; i < SIGHTLINE_MAX_TEAMS / 64; i++) {
        size += set->words[i] != 0 ? sl_count_bits(set->words[i]) : 0;
    }
    return size;
}

static bool audit_actors(ledger *self, const sightline_world *world, cli_error *error)
{
    size_t count = 0;
    if (!check_status(sightline_world_actors(world, self->actors, self->ids, &count), "list",
                      error)) {
        return false;
    }
    uint64_t of_the_living = 0;
    for (size_t i = 0; i < count && i < self->ids; i++) {
        sightline_actor actor = self->actors[i];
        sightline_actor_options options = sightline_actor_defaults();
        account told;
        if (!check_status(sightline_actor_get(world, actor, &options), "read an actor", error) ||
            !check_status(sightline_actor_known_to(world, actor, &told.seen_by, &told.contact_of),
                          "ask who sees an actor", error)) {
            return false;
        }
        const account *own = &self->accounts[options.id % self->ids];
        bool listed = (i + sightline_world_frame(world)) % (count / PAIRS_AUDITED + 1) == 0;
        told.partners = listed ? sum_of_partners(self, world, actor) : own->partners;
        if (memcmp(&told, own, sizeof told) != 0) {
            return error_failure(error, "the deltas do not add up to the %s actor %" PRIu64,
                                 told.partners != own->partners ? "pairs of" : "teams that know",
                                 options.id);
        }
        of_the_living += size_of_set(&own->seen_by) + size_of_set(&own->contact_of);
    }
    return of_the_living == self->sightings ||
           error_failure(error, "the deltas do not add up: a removed actor was never hidden");
}

bool ledger_audit(ledger *self, const sightline_world *world, cli_error *error)
{
    for (uint32_t team = 0; team < self->teams; team++) {
        const char *wrong = audit_team(self, world, team);
        if (wrong != NULL) {
            return error_failure(error, "the deltas do not add up to the %s of team %u", wrong,
                                 team);
        }
    }
    return audit_actors(self, world, error);
}
