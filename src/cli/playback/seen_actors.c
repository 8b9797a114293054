#include "cli/playback/seen_actors.h"

#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <stdlib.h>

/* A delta does not name its actor's team, and the world cannot tell the team of a removed actor, so
 * the record remembers the team under which the actor is counted. */
struct seen_actor {
    UT_hash_handle hh; /* uthash keeps its links here. */
    uint64_t handle;
    uint32_t team, viewer_count;
    sightline_team_set viewers;
};

static seen_actor *find_record(const seen_actors *self, sightline_actor actor)
{
    seen_actor *record = NULL;
    HASH_FIND(hh, self->by_handle, &actor.bits, sizeof actor.bits, record);
    return record;
}

static void add_to_count(seen_actors *self, uint32_t viewer, uint32_t team, int change)
{
    if (team != SIGHTLINE_TEAM_NONE) {
        self->counts[viewer][team] += (uint32_t)change;
    }
}

static seen_actor *add_record(seen_actors *self, const game_state *game, sightline_actor actor,
                              cli_error *error)
{
    sightline_actor_options options = sightline_actor_defaults();
    if (!check_status(sightline_actor_get(game->world, actor, &options), "read an actor", error)) {
        return NULL;
    }
    seen_actor *record = malloc(sizeof *record);
    if (record != NULL) {
        *record = (seen_actor){.handle = actor.bits, .team = options.team};
        HASH_ADD(hh, self->by_handle, handle, sizeof record->handle, record);
    }
    if (record == NULL || record->hh.tbl == NULL) {
        free(record);
        error_out_of_memory(error);
        return NULL;
    }
    return record;
}

static bool show_actor(seen_actors *self, const game_state *game, uint32_t viewer,
                       sightline_actor actor, cli_error *error)
{
    seen_actor *record = find_record(self, actor);
    record = record != NULL ? record : add_record(self, game, actor, error);
    if (record == NULL) {
        return false;
    }
    record->viewers.words[viewer / 64] |= UINT64_C(1) << viewer % 64;
    record->viewer_count++;
    add_to_count(self, viewer, record->team, 1);
    return true;
}

static void hide_actor(seen_actors *self, uint32_t viewer, sightline_actor actor)
{
    seen_actor *record = find_record(self, actor);
    SL_ASSERT(record != NULL && self->by_handle != NULL);
    record->viewers.words[viewer / 64] &= ~(UINT64_C(1) << viewer % 64);
    add_to_count(self, viewer, record->team, -1);
    if (--record->viewer_count == 0) {
        HASH_DELETE(hh, self->by_handle, record);
        free(record);
    }
}

/* An actor that changes team while it stays visible has no delta. One that was also removed is left
 * to its `hidden` deltas. */
static void follow_team_change(seen_actors *self, const game_state *game, sightline_actor actor)
{
    seen_actor *record = find_record(self, actor);
    sightline_actor_options options = sightline_actor_defaults();
    if (record == NULL || sightline_actor_get(game->world, actor, &options) != SIGHTLINE_OK ||
        options.team == record->team) {
        return;
    }
    for (uint32_t word = 0; word < SIGHTLINE_MAX_TEAMS / 64; word++) {
        for (uint64_t rest = record->viewers.words[word]; rest != 0; rest &= rest - 1) {
            uint32_t viewer = 64 * word + sl_lowest_bit(rest);
            add_to_count(self, viewer, record->team, -1);
            add_to_count(self, viewer, options.team, 1);
        }
    }
    record->team = options.team;
}

static bool apply_deltas(seen_actors *self, const game_state *game, uint32_t team, cli_error *error)
{
    sightline_deltas deltas = {0};
    bool ok =
        check_status(sightline_team_deltas(game->world, team, &deltas), "read the deltas", error);
    for (size_t i = 0; ok && i < deltas.hidden_count; i++) {
        hide_actor(self, team, deltas.hidden[i].actor);
    }
    for (size_t i = 0; ok && i < deltas.shown_count; i++) {
        ok = show_actor(self, game, team, deltas.shown[i].actor, error);
    }
    return ok;
}

/* A team may see actors before it is first counted: in a resumed game, and in a trace that names
 * the team late. So its first frame lists them all. */
static bool start_team(seen_actors *self, const game_state *game, uint32_t team, cli_error *error)
{
    size_t capacity = game->actors.count;
    sightline_actor *actors = reallocarray(NULL, capacity + 1, sizeof *actors);
    if (actors == NULL) {
        return error_out_of_memory(error);
    }
    size_t count = 0;
    bool ok = check_status(sightline_team_actors(game->world, team, actors, capacity, &count),
                           "list a team's actors", error);
    for (size_t i = 0; ok && i < count && i < capacity; i++) {
        ok = show_actor(self, game, team, actors[i], error);
    }
    free(actors);
    return ok;
}

bool seen_actors_update(seen_actors *self, const game_state *game, cli_error *error)
{
    for (size_t i = 0; i < game->given_team.count; i++) {
        follow_team_change(self, game, game->given_team.items[i]);
    }
    bool ok = true;
    for (uint32_t team = 0; ok && team < game->teams; team++) {
        ok = team < self->teams ? apply_deltas(self, game, team, error)
                                : start_team(self, game, team, error);
    }
    self->teams = game->teams;
    return ok;
}

uint64_t seen_actors_enemies(const seen_actors *self, const game_state *game, uint32_t team)
{
    uint64_t enemies = 0;
    for (uint32_t other = 0; other < self->teams; other++) {
        if (self->counts[team][other] > 0 && game_is_enemy(game, team, other)) {
            enemies += self->counts[team][other];
        }
    }
    return enemies;
}

void seen_actors_free(seen_actors *self)
{
    seen_actor *record = self->by_handle;
    HASH_CLEAR(hh, self->by_handle);
    while (record != NULL) {
        seen_actor *next = record->hh.next;
        free(record);
        record = next;
    }
}
