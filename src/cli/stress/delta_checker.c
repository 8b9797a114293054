/* Checks that a world's deltas add up to its state. */
#include "cli/stress/delta_checker.h"

#include "cli/stress/digest.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Listing pairs is slow, so each verification lists those of about this many actors. */
enum { ACTORS_WITH_PAIRS_VERIFIED = 64 };

bool delta_checker_open(delta_checker *self, const sightline_world *world, uint64_t first_id,
                        uint32_t id_count, cli_error *error)
{
    SL_ASSERT(id_count > 0 && sightline_world_frame(world) == 0);
    sightline_world_options options = sightline_world_defaults(0, 0);
    *self = (delta_checker){0};
    if (!check_status(sightline_world_get_options(world, &options), "read the options", error)) {
        return false;
    }
    size_t stride = (options.width + 7) / 8;
    size_t size = stride * options.height;
    *self = (delta_checker){.width = options.width,
                            .height = options.height,
                            .teams = options.teams,
                            .first_id = first_id,
                            .id_count = id_count,
                            .stride = stride,
                            .bitmap_size = size,
                            .visible = calloc(options.teams, size),
                            .explored = calloc(options.teams, size),
                            .bitmap = malloc(size),
                            .tracked = calloc(id_count, sizeof(tracked_actor)),
                            .actors = calloc(id_count, sizeof(sightline_actor))};
    return (self->visible && self->explored && self->bitmap && self->tracked && self->actors) ||
           error_out_of_memory(error);
}

void delta_checker_close(delta_checker *self)
{
    free(self->visible);
    free(self->explored);
    free(self->bitmap);
    free(self->tracked);
    free(self->actors);
}

/* A faulty library may report any id, so the index wraps around to stay within the array. */
static tracked_actor *find_tracked(const delta_checker *self, uint64_t id)
{
    return &self->tracked[(id - self->first_id) % self->id_count];
}

/* Returns false if the patch shows a visible cell, hides a hidden one, or lies outside the grid. */
static bool add_patch(delta_checker *self, uint32_t team, const sightline_cell_delta *patch)
{
    SL_ASSERT(team < self->teams);
    for (uint32_t row = 0; row < 8; row++) {
        uint8_t shown = (uint8_t)(patch->shown >> 8 * row);
        uint8_t hidden = (uint8_t)(patch->hidden >> 8 * row);
        uint32_t y = (uint32_t)patch->y + row;
        if ((shown | hidden) == 0) {
            continue;
        }
        size_t offset = team * self->bitmap_size + y * self->stride + (uint32_t)patch->x / 8;
        if ((uint32_t)patch->x >= self->width || y >= self->height ||
            (shown & self->visible[offset]) != 0 || (hidden & ~self->visible[offset]) != 0) {
            return false;
        }
        self->visible[offset] ^= shown | hidden;
        self->explored[offset] |= shown;
    }
    return true;
}

static bool add_cell_deltas(delta_checker *self, uint32_t team, const sightline_deltas *deltas,
                            cli_error *error)
{
    for (size_t i = 0; i < deltas->cell_count; i++) {
        if (!add_patch(self, team, &deltas->cells[i])) {
            return error_failure(error, "the delta of the cells at (%d, %d) is no change",
                                 deltas->cells[i].x, deltas->cells[i].y);
        }
    }
    uint8_t *explored = self->explored + team * self->bitmap_size;
    if (deltas->explored_forgotten) {
        memcpy(explored, self->visible + team * self->bitmap_size, self->bitmap_size);
    }
    for (uint32_t y = 0; deltas->explored_all && y < self->height; y++) {
        memset(explored + y * self->stride, UINT8_MAX, self->stride);
        explored[(y + 1) * self->stride - 1] =
            (uint8_t)(UINT8_MAX >> (self->stride * 8 - self->width));
    }
    for (size_t i = 0; i < deltas->explored_count; i++) {
        const sightline_explored_delta *patch = &deltas->explored[i];
        size_t offset = (size_t)patch->y * self->stride + (size_t)patch->x / 8;
        for (uint64_t flips = patch->explored | patch->forgotten;
             flips != 0 && offset < self->bitmap_size; flips >>= 8, offset += self->stride) {
            explored[offset] ^= (uint8_t)flips;
        }
    }
    return true;
}

/* One of the four lists of actors in a team's deltas. */
typedef struct actor_delta_list {
    const char *name;
    const sightline_actor_delta *actors;
    size_t count;
    bool contacts, gained;
} actor_delta_list;

static bool add_actor_deltas(delta_checker *self, uint32_t team, const actor_delta_list *list,
                             cli_error *error)
{
    uint64_t bit = UINT64_C(1) << team % 64;
    for (size_t i = 0; i < list->count; i++) {
        uint64_t id = list->actors[i].id;
        tracked_actor *actor = find_tracked(self, id);
        uint64_t *word = &(list->contacts ? &actor->contact_of : &actor->seen_by)->words[team / 64];
        if (id - self->first_id >= self->id_count || ((*word & bit) != 0) == list->gained) {
            return error_failure(error, "the delta '%s' of actor %" PRIu64 " is no change",
                                 list->name, id);
        }
        *word ^= bit;
    }
    self->known_count += list->gained ? list->count : -list->count;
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

static bool add_team_deltas(delta_checker *self, const sightline_world *world, uint32_t team,
                            cli_error *error)
{
    sightline_deltas deltas;
    if (!check_status(sightline_team_deltas(world, team, &deltas), "read the deltas", error)) {
        return false;
    }
    const actor_delta_list lists[] = {
        {"hidden", deltas.hidden, deltas.hidden_count, false, false},
        {"shown", deltas.shown, deltas.shown_count, false, true},
        {"contact lost", deltas.contacts_lost, deltas.contacts_lost_count, true, false},
        {"contact gained", deltas.contacts_gained, deltas.contacts_gained_count, true, true}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        if (!add_actor_deltas(self, team, &lists[i], error)) {
            return false;
        }
    }
    self->ghost_sums[team] += sum_of_ghosts(deltas.ghosts_added, deltas.ghosts_added_count) -
                              sum_of_ghosts(deltas.ghosts_dropped, deltas.ghosts_dropped_count);
    return add_cell_deltas(self, team, &deltas, error);
}

/* `sign` is 1 for pairs that are shown, and -1 as an unsigned number for pairs that are hidden. */
static void add_pair_deltas(delta_checker *self, const sightline_pair_delta *pairs, size_t count,
                            uint64_t sign)
{
    for (size_t i = 0; i < count; i++) {
        find_tracked(self, pairs[i].a_id)->partner_sum += sign * random_mix(pairs[i].b.bits);
        find_tracked(self, pairs[i].b_id)->partner_sum += sign * random_mix(pairs[i].a.bits);
    }
}

/* `sign` is 1 for targets that are gained, and -1 as an unsigned number for those that are lost. */
static void add_sight_deltas(delta_checker *self, const sightline_sight_delta *deltas, size_t count,
                             uint64_t sign)
{
    for (size_t i = 0; i < count; i++) {
        find_tracked(self, deltas[i].watcher_id)->target_sum +=
            sign * random_mix(deltas[i].target.bits);
    }
}

bool delta_checker_add_frame(delta_checker *self, const sightline_world *world, cli_error *error)
{
    for (uint32_t team = 0; team < self->teams; team++) {
        if (!add_team_deltas(self, world, team, error)) {
            return error_add_context(error, "team %u", team);
        }
    }
    sightline_pair_deltas pairs;
    if (sightline_pairs_deltas(world, &pairs) == SIGHTLINE_OK) {
        add_pair_deltas(self, pairs.hidden, pairs.hidden_count, UINT64_MAX);
        add_pair_deltas(self, pairs.shown, pairs.shown_count, 1);
    }
    sightline_sight_deltas sight;
    if (sightline_watchers_deltas(world, &sight) == SIGHTLINE_OK) {
        add_sight_deltas(self, sight.lost, sight.lost_count, UINT64_MAX);
        add_sight_deltas(self, sight.gained, sight.gained_count, 1);
    }
    return true;
}

/* Returns the name of the first thing that differs, or NULL. */
static const char *find_team_difference(delta_checker *self, const sightline_world *world,
                                        uint32_t team)
{
    size_t size = self->bitmap_size;
    if (sightline_team_visible_cells(world, team, self->bitmap, size) != SIGHTLINE_OK ||
        memcmp(self->bitmap, self->visible + team * size, size) != 0) {
        return "visible cells";
    }
    if (sightline_team_explored_cells(world, team, self->bitmap, size) != SIGHTLINE_OK ||
        memcmp(self->bitmap, self->explored + team * size, size) != 0) {
        return "explored cells";
    }
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    bool same = sightline_team_ghosts(world, team, &ghosts, &count) == SIGHTLINE_OK &&
                sum_of_ghosts(ghosts, count) == self->ghost_sums[team];
    return same ? NULL : "ghosts";
}

typedef sightline_status pair_test(const sightline_world *world, sightline_actor a,
                                   sightline_actor b, bool *passes);

/* Sums a hash of each of the first `count` living actors whose pair with this actor passes the
 * test. Without a matrix the sum is 0. */
static uint64_t sum_of_partners(const delta_checker *self, size_t count,
                                const sightline_world *world, sightline_actor actor,
                                pair_test *test)
{
    uint64_t sum = 0;
    bool passes = false;
    for (size_t i = 0; i < count && i < self->id_count &&
                       test(world, actor, self->actors[i], &passes) == SIGHTLINE_OK;
         i++) {
        sum += passes && self->actors[i].bits != actor.bits ? random_mix(self->actors[i].bits) : 0;
    }
    return sum;
}

static uint64_t count_teams(const sightline_team_set *set)
{
    uint64_t size = 0;
    for (size_t i = 0; i < SIGHTLINE_MAX_TEAMS / 64; i++) {
        size += set->words[i] != 0 ? sl_count_bits(set->words[i]) : 0;
    }
    return size;
}

static bool verify_actors(delta_checker *self, const sightline_world *world, cli_error *error)
{
    size_t count = 0;
    if (!check_status(sightline_world_actors(world, self->actors, self->id_count, &count), "list",
                      error)) {
        return false;
    }
    uint64_t living_known_count = 0;
    for (size_t i = 0; i < count && i < self->id_count; i++) {
        sightline_actor actor = self->actors[i];
        sightline_actor_options options = sightline_actor_defaults();
        tracked_actor actual;
        if (!check_status(sightline_actor_get(world, actor, &options), "read an actor", error) ||
            !check_status(
                sightline_actor_known_to(world, actor, &actual.seen_by, &actual.contact_of),
                "ask who sees an actor", error)) {
            return false;
        }
        const tracked_actor *expected = find_tracked(self, options.id);
        bool verifies_pairs =
            (i + sightline_world_frame(world)) % (count / ACTORS_WITH_PAIRS_VERIFIED + 1) == 0;
        actual.partner_sum = expected->partner_sum;
        actual.target_sum = options.watcher ? expected->target_sum : 0;
        if (verifies_pairs) {
            actual.partner_sum = sum_of_partners(self, count, world, actor, sightline_pair_visible);
        }
        if (verifies_pairs && options.watcher) {
            actual.target_sum = sum_of_partners(self, count, world, actor, sightline_pair_sees);
        }
        if (memcmp(&actual, expected, sizeof actual) != 0) {
            const char *what = actual.partner_sum != expected->partner_sum ? "pairs of"
                               : actual.target_sum != expected->target_sum ? "sight of"
                                                                           : "teams that know";
            return error_failure(error, "the deltas do not add up to the %s actor %" PRIu64, what,
                                 options.id);
        }
        living_known_count += count_teams(&expected->seen_by) + count_teams(&expected->contact_of);
    }
    return living_known_count == self->known_count ||
           error_failure(error, "the deltas do not add up: a removed actor was never hidden");
}

bool delta_checker_verify(delta_checker *self, const sightline_world *world, cli_error *error)
{
    for (uint32_t team = 0; team < self->teams; team++) {
        const char *difference = find_team_difference(self, world, team);
        if (difference != NULL) {
            return error_failure(error, "the deltas do not add up to the %s of team %u", difference,
                                 team);
        }
    }
    return verify_actors(self, world, error);
}
