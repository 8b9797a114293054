#include "cli/playback/apply.h"

#include "cli/common/rect.h"
#include "cli/playback/actor_commands.h"
#include "platform/assert.h"

static bool check_rect(const game_state *game, sightline_rect rect, problem *why)
{
    const terrain *grid = &game->terrain;
    return (rect.x1 < (int32_t)grid->width && rect.y1 < (int32_t)grid->height) ||
           problem_input(why, "cell (%d, %d) is out of range: the grid is %u x %u", rect.x1,
                         rect.y1, grid->width, grid->height);
}

static sightline_status edit_terrain(sightline_world *world, order_kind kind, edit_order edit)
{
    switch (kind) {
    case ORDER_WALL: return sightline_terrain_wall(world, edit.rect, edit.value);
    case ORDER_HEIGHT: return sightline_terrain_height(world, edit.rect, edit.value);
    case ORDER_BRUSH: return sightline_terrain_brush(world, edit.rect, edit.value);
    default: return sightline_terrain_clear(world, edit.rect);
    }
}

static bool apply_edit(game_state *game, const order *next, problem *why)
{
    game->edit_count++;
    game->edited_area =
        game->frame_edited ? rect_around(game->edited_area, next->edit.rect) : next->edit.rect;
    game->frame_edited = true;
    return check_rect(game, next->edit.rect, why) &&
           succeeded(edit_terrain(game->world, next->kind, next->edit), "edit the terrain", why);
}

static sightline_status set_sharing(game_state *game, uint32_t from, uint32_t to, bool on)
{
    SL_ASSERT(from < SIGHTLINE_MAX_TEAMS && to < SIGHTLINE_MAX_TEAMS);
    uint64_t *word = &game->shares_with[from].words[to / 64];
    uint64_t bit = UINT64_C(1) << to % 64;
    *word = on ? *word | bit : *word & ~bit;
    return sightline_team_share(game->world, from, to, on);
}

static sightline_status change_team(game_state *game, const order *next)
{
    uint32_t team = next->teams.team;
    switch (next->kind) {
    case ORDER_SHARE: return set_sharing(game, team, next->teams.other, next->teams.on);
    case ORDER_REVEAL_ALL:
        game->sees_all[team] = next->teams.on;
        return sightline_team_reveal_all(game->world, team, next->teams.on);
    case ORDER_EXPLORE_ALL: return sightline_team_explore_all(game->world, team);
    default: return sightline_team_forget(game->world, team);
    }
}

static bool apply_team_command(game_state *game, const order *next, problem *why)
{
    game->any_sight |= next->kind == ORDER_REVEAL_ALL;
    return game_check_team(game, next->teams.team, why) &&
           game_check_team(game, next->teams.other, why) &&
           succeeded(change_team(game, next), "change the team", why);
}

/* Checks a source, and looks up the handle of the actor that it follows. */
static bool resolve_source(game_state *game, source_order *source, problem *why)
{
    if (source->follows) {
        const id_entry *parent = game_find_actor(game, (label){source->leader, NULL}, why);
        if (parent == NULL) {
            return false;
        }
        source->options.follow = parent->actor;
    }
    return game_check_team(game, source->options.team, why) &&
           game_check_radius(game, "radius", source->options.radius, why) &&
           game_check_radius(game, "inner-radius", source->options.inner_radius, why);
}

static bool add_source(game_state *game, source_order *source, sightline_source *handle,
                       problem *why)
{
    game->any_sight = true;
    return resolve_source(game, source, why) &&
           succeeded(sightline_source_add(game->world, &source->options, handle), "add a source",
                     why);
}

/* A stale handle is no error here, because a source ends by itself when its frames run out or its
 * actor is removed. */
static bool remove_source(game_state *game, const id_entry *entry, problem *why)
{
    sightline_status status = sightline_source_remove(game->world, entry->source);
    return status == SIGHTLINE_ERROR_HANDLE || succeeded(status, "remove the source", why);
}

/* Adds a source, and replaces any source that has the same id. */
static bool apply_source(game_state *game, order *next, problem *why)
{
    id_entry *entry = id_map_find(&game->sources, next->id);
    if (entry != NULL && !remove_source(game, entry, why)) {
        return false;
    }
    if (entry == NULL) {
        entry = id_map_add(&game->sources, next->id);
    }
    if (entry == NULL) {
        return problem_memory(why);
    }
    return add_source(game, &next->source, &entry->source, why);
}

static bool apply_remove_source(game_state *game, const order *next, problem *why)
{
    id_entry *entry = id_map_find(&game->sources, next->id);
    if (entry == NULL) {
        return problem_input(why, "unknown id %s: no such source", label_format(next->id).text);
    }
    id_map_remove(&game->sources, entry);
    return remove_source(game, entry, why);
}

static bool apply_reveal_actor(game_state *game, source_order *reveal, problem *why)
{
    const sightline_source_options *options = &reveal->options;
    return resolve_source(game, reveal, why) &&
           succeeded(
               sightline_actor_reveal(game->world, options->follow, options->team, options->frames),
               "reveal the actor", why);
}

bool apply_command(game_state *game, order *next, problem *why)
{
    switch (next->kind) {
    case ORDER_SPAWN: return apply_spawn(game, next, why);
    case ORDER_SET: return apply_set(game, next, why);
    case ORDER_REMOVE: return apply_remove(game, next, why);
    case ORDER_UPDATE:
    case ORDER_DIE: return apply_trace_row(game, next, why);
    case ORDER_WALK: return apply_walk(game, next, why);
    case ORDER_WALL:
    case ORDER_CLEAR:
    case ORDER_HEIGHT:
    case ORDER_BRUSH: return apply_edit(game, next, why);
    case ORDER_SOURCE: return apply_source(game, next, why);
    case ORDER_REMOVE_SOURCE: return apply_remove_source(game, next, why);
    case ORDER_REVEAL: return add_source(game, &next->source, NULL, why);
    case ORDER_REVEAL_ACTOR: return apply_reveal_actor(game, &next->source, why);
    case ORDER_SHARE:
    case ORDER_REVEAL_ALL:
    case ORDER_EXPLORE_ALL:
    case ORDER_FORGET: return apply_team_command(game, next, why);
    case ORDER_PACE:
        return succeeded(
            sightline_pairs_set_pace(game->world, next->pace.response, next->pace.budget),
            "change the pace of the matrix", why);
    case ORDER_STEP:
    case ORDER_REFRESH: break;
    }
    return true;
}
