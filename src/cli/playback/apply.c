#include "cli/playback/apply.h"

#include "base/team_set.h"
#include "cli/playback/actor_commands.h"
#include "platform/assert.h"

static bool check_rect(const game_state *game, sightline_rect rect, cli_error *error)
{
    const terrain_data *grid = &game->terrain;
    return (rect.x1 < (int32_t)grid->width && rect.y1 < (int32_t)grid->height) ||
           error_bad_input(error, "cell (%d, %d) is out of range: the grid is %u x %u", rect.x1,
                           rect.y1, grid->width, grid->height);
}

static sightline_status edit_terrain(sightline_world *world, input_command_kind kind,
                                     edit_command edit)
{
    switch (kind) {
    case INPUT_WALL: return sightline_terrain_wall(world, edit.rect, edit.value);
    case INPUT_HEIGHT: return sightline_terrain_height(world, edit.rect, edit.value);
    case INPUT_BRUSH: return sightline_terrain_brush(world, edit.rect, edit.value);
    default: return sightline_terrain_clear(world, edit.rect);
    }
}

static bool apply_edit(game_state *game, const input_command *next, cli_error *error)
{
    game_note_edit(game, next->edit.rect);
    return check_rect(game, next->edit.rect, error) &&
           check_status(edit_terrain(game->world, next->kind, next->edit), "edit the terrain",
                        error);
}

static sightline_status set_sharing(game_state *game, uint32_t from, uint32_t to, bool on)
{
    SL_ASSERT(from < SIGHTLINE_MAX_TEAMS && to < SIGHTLINE_MAX_TEAMS);
    uint64_t *word = &game->shares_with[from].words[to / 64];
    uint64_t bit = UINT64_C(1) << to % 64;
    *word = on ? *word | bit : *word & ~bit;
    return sightline_team_share(game->world, from, to, on);
}

static sightline_status change_team(game_state *game, const input_command *next)
{
    uint32_t team = next->teams.team;
    switch (next->kind) {
    case INPUT_SHARE: return set_sharing(game, team, next->teams.other, next->teams.on);
    case INPUT_REVEAL_ALL:
        game->sees_all[team] = next->teams.on;
        return sightline_team_reveal_all(game->world, team, next->teams.on);
    case INPUT_EXPLORE_ALL: return sightline_team_explore_all(game->world, team);
    case INPUT_EXPLORE:
        return sightline_team_explore(game->world, team, next->teams.rect, NULL, 0, next->teams.on);
    case INPUT_DROP_GHOSTS: return sightline_team_drop_ghosts(game->world, team, next->teams.rect);
    case INPUT_GIVE_MAP: return sightline_team_give_map(game->world, team, next->teams.other);
    default: return sightline_team_forget(game->world, team);
    }
}

static bool apply_team_command(game_state *game, const input_command *next, cli_error *error)
{
    game->any_sight |= next->kind == INPUT_REVEAL_ALL;
    return game_check_team(game, next->teams.team, error) &&
           game_check_team(game, next->teams.other, error) &&
           check_rect(game, next->teams.rect, error) &&
           check_status(change_team(game, next), "change the team", error);
}

static bool apply_ally(game_state *game, const input_command *next, cli_error *error)
{
    sightline_team_set givers = next->alliance.teams;
    for (uint32_t from = 0; sl_teams_pop(&givers, &from);) {
        sightline_team_set takers = next->alliance.teams;
        for (uint32_t to = 0; sl_teams_pop(&takers, &to);) {
            if (!game_check_team(game, to, error) ||
                !check_status(set_sharing(game, from, to, next->alliance.on), "change the alliance",
                              error)) {
                return false;
            }
        }
    }
    return true;
}

/* Checks a source, and looks up the handle of the actor that it follows. */
static bool resolve_source(game_state *game, source_command *source, cli_error *error)
{
    if (source->has_parent) {
        const id_entry *parent = game_find_actor(game, (label){source->parent_id, NULL}, error);
        if (parent == NULL) {
            return false;
        }
        source->options.follow = parent->actor;
    }
    return game_check_team(game, source->options.team, error) &&
           game_check_radius(game, "radius", source->options.radius, error) &&
           game_check_radius(game, "inner-radius", source->options.inner_radius, error);
}

static bool add_source(game_state *game, source_command *source, sightline_source *handle,
                       cli_error *error)
{
    game->any_sight = true;
    return resolve_source(game, source, error) &&
           check_status(sightline_source_add(game->world, &source->options, handle), "add a source",
                        error);
}

/* A stale handle is no error here, because a source ends by itself when its frames run out or its
 * actor is removed. */
static bool remove_source(game_state *game, const id_entry *entry, cli_error *error)
{
    sightline_status status = sightline_source_remove(game->world, entry->source);
    return status == SIGHTLINE_ERROR_HANDLE || check_status(status, "remove the source", error);
}

/* Adds a source, and replaces any source that has the same id. */
static bool apply_source(game_state *game, input_command *next, cli_error *error)
{
    id_entry *entry = id_map_find(&game->sources, next->id);
    if (entry != NULL && !remove_source(game, entry, error)) {
        return false;
    }
    if (entry == NULL) {
        entry = id_map_add(&game->sources, next->id);
    }
    if (entry == NULL) {
        return error_out_of_memory(error);
    }
    entry->position = next->source.options.position;
    return add_source(game, &next->source, &entry->source, error);
}

static id_entry *find_source(const game_state *game, label id, cli_error *error)
{
    id_entry *entry = id_map_find(&game->sources, id);
    if (entry == NULL) {
        error_bad_input(error, "unknown id %s: no such source", label_format(id).text);
    }
    return entry;
}

static bool apply_remove_source(game_state *game, const input_command *next, cli_error *error)
{
    id_entry *entry = find_source(game, next->id, error);
    if (entry == NULL) {
        return false;
    }
    id_map_remove(&game->sources, entry);
    return remove_source(game, entry, error);
}

/* A source that has ended by itself ignores the change, as it does a removal. */
static bool apply_set_source(game_state *game, input_command *next, cli_error *error)
{
    source_command *change = &next->source;
    id_entry *entry = find_source(game, next->id, error);
    if (entry == NULL || !resolve_source(game, change, error)) {
        return false;
    }
    entry->position.x = change->has_x ? change->options.position.x : entry->position.x;
    entry->position.y = change->has_y ? change->options.position.y : entry->position.y;
    change->options.position = entry->position;
    sightline_status status =
        sightline_source_set(game->world, entry->source, &change->options, change->fields);
    if (status == SIGHTLINE_ERROR_ARGUMENT) {
        return error_bad_input(error, "%s", sightline_last_error());
    }
    return status == SIGHTLINE_ERROR_HANDLE || check_status(status, "change the source", error);
}

static bool apply_override(game_state *game, const override_command *command, cli_error *error)
{
    const id_entry *entry = game_find_actor(game, (label){command->actor_id, NULL}, error);
    return entry != NULL && game_check_team(game, command->team, error) &&
           check_status(
               sightline_actor_override(game->world, entry->actor, command->team, command->value),
               "override the rules", error);
}

static bool apply_reveal_actor(game_state *game, source_command *reveal, cli_error *error)
{
    const sightline_source_options *options = &reveal->options;
    return resolve_source(game, reveal, error) &&
           check_status(
               sightline_actor_reveal(game->world, options->follow, options->team, options->frames),
               "reveal the actor", error);
}

bool apply_command(game_state *game, input_command *next, cli_error *error)
{
    switch (next->kind) {
    case INPUT_SPAWN: return apply_spawn(game, next, error);
    case INPUT_SET: return apply_set(game, next, error);
    case INPUT_REMOVE: return apply_remove(game, next, error);
    case INPUT_UPDATE:
    case INPUT_DIE: return apply_trace_row(game, next, error);
    case INPUT_WALK: return apply_walk(game, next, error);
    case INPUT_WALL:
    case INPUT_CLEAR:
    case INPUT_HEIGHT:
    case INPUT_BRUSH: return apply_edit(game, next, error);
    case INPUT_SOURCE: return apply_source(game, next, error);
    case INPUT_SET_SOURCE: return apply_set_source(game, next, error);
    case INPUT_OVERRIDE: return apply_override(game, &next->override, error);
    case INPUT_REMOVE_SOURCE: return apply_remove_source(game, next, error);
    case INPUT_REVEAL: return add_source(game, &next->source, NULL, error);
    case INPUT_REVEAL_ACTOR: return apply_reveal_actor(game, &next->source, error);
    case INPUT_SHARE:
    case INPUT_REVEAL_ALL:
    case INPUT_EXPLORE_ALL:
    case INPUT_EXPLORE:
    case INPUT_DROP_GHOSTS:
    case INPUT_GIVE_MAP:
    case INPUT_FORGET: return apply_team_command(game, next, error);
    case INPUT_ALLY: return apply_ally(game, next, error);
    case INPUT_PACE:
        return check_status(
            sightline_pairs_set_pace(game->world, next->pace.response, next->pace.budget),
            "change the pace of the matrix", error);
    case INPUT_STEP:
    case INPUT_REFRESH: break;
    }
    return true;
}
