#include "cli/playback/apply.h"

#include "cli/common/rect.h"
#include "cli/playback/actor_commands.h"
#include "cli/playback/validate.h"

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
    game->edits++;
    game->edited =
        game->frame_edited ? rect_around(game->edited, next->edit.rect) : next->edit.rect;
    game->frame_edited = true;
    return check_rect(game, next->edit.rect, why) &&
           succeeded(edit_terrain(game->world, next->kind, next->edit), "edit the terrain", why);
}

static sightline_status share(game_state *game, uint32_t from, uint32_t to, bool on)
{
    uint64_t *word = &game->shares_with[from].words[to / 64];
    uint64_t bit = UINT64_C(1) << to % 64;
    *word = on ? *word | bit : *word & ~bit;
    return sightline_team_share(game->world, from, to, on);
}

static sightline_status switch_team(game_state *game, const order *next)
{
    uint32_t team = next->teams.team;
    switch (next->kind) {
    case ORDER_SHARE: return share(game, team, next->teams.other, next->teams.on);
    case ORDER_REVEAL_ALL:
        game->sees_all[team] = next->teams.on;
        return sightline_team_reveal_all(game->world, team, next->teams.on);
    case ORDER_EXPLORE_ALL: return sightline_team_explore_all(game->world, team);
    default: return sightline_team_forget(game->world, team);
    }
}

static bool apply_to_team(game_state *game, const order *next, problem *why)
{
    game->any_sight |= next->kind == ORDER_REVEAL_ALL;
    return check_team(game, next->teams.team, why) && check_team(game, next->teams.other, why) &&
           succeeded(switch_team(game, next), "change the team", why);
}

/* Also finds the handle of its leader. */
static bool check_source(game_state *game, source_order *source, problem *why)
{
    if (source->follows) {
        const member *leader = find_actor(game, (label){source->leader, NULL}, why);
        if (leader == NULL) {
            return false;
        }
        source->options.follow = leader->actor;
    }
    return check_team(game, source->options.team, why) &&
           check_radius(game, "radius", source->options.radius, why) &&
           check_radius(game, "inner-radius", source->options.inner_radius, why);
}

static bool add_source(game_state *game, source_order *source, sightline_source *handle, problem *why)
{
    game->any_sight = true;
    return check_source(game, source, why) &&
           succeeded(sightline_source_add(game->world, &source->options, handle), "add a source",
                     why);
}

/* It may have gone by itself, with its leader or its last frame. */
static bool end_source(game_state *game, const member *known, problem *why)
{
    sightline_status status = sightline_source_remove(game->world, known->source);
    return status == SIGHTLINE_ERROR_HANDLE || succeeded(status, "remove the source", why);
}

static bool apply_source(game_state *game, order *next, problem *why)
{
    member *known = id_map_find(&game->sources, next->id);
    if (known != NULL && !end_source(game, known, why)) {
        return false;
    }
    if (known == NULL) {
        known = roster_add(&game->sources, next->id);
    }
    if (known == NULL) {
        return problem_memory(why);
    }
    return add_source(game, &next->source, &known->source, why);
}

static bool apply_remove_source(game_state *game, const order *next, problem *why)
{
    member *known = id_map_find(&game->sources, next->id);
    if (known == NULL) {
        return problem_input(why, "unknown id %s: no such source", label_format(next->id).text);
    }
    roster_remove(&game->sources, known);
    return end_source(game, known, why);
}

static bool apply_reveal_actor(game_state *game, source_order *reveal, problem *why)
{
    const sightline_source_options *options = &reveal->options;
    return check_source(game, reveal, why) &&
           succeeded(
               sightline_actor_reveal(game->world, options->follow, options->team, options->frames),
               "reveal the actor", why);
}

bool apply_command(game_state *game, order *next, problem *why)
{
    switch (next->kind) {
    case ORDER_SPAWN: return cast_spawn(game, next, why);
    case ORDER_SET: return cast_set(game, next, why);
    case ORDER_REMOVE: return cast_remove(game, next, why);
    case ORDER_UPDATE:
    case ORDER_DIE: return cast_take_row(game, next, why);
    case ORDER_WALK: return cast_walk(game, next, why);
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
    case ORDER_FORGET: return apply_to_team(game, next, why);
    case ORDER_PACE:
        return succeeded(
            sightline_pairs_set_pace(game->world, next->pace.response, next->pace.budget),
            "change the pace of the matrix", why);
    case ORDER_STEP:
    case ORDER_REFRESH: break;
    }
    return true;
}
