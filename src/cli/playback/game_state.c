#include "cli/playback/game_state.h"

#include "cli/common/array.h"
#include "cli/common/rect.h"
#include "platform/assert.h"

#include <stdlib.h>

label game_team_label(const game_state *game, uint32_t team)
{
    if (team == SIGHTLINE_TEAM_NONE) {
        return (label){0, "none"};
    }
    if (game->trace != NULL && game->trace->teams.names[team][0] != '\0') {
        return (label){0, game->trace->teams.names[team]};
    }
    return (label){team, NULL};
}

bool game_gives_sight(const game_state *game, uint32_t from, uint32_t to)
{
    SL_ASSERT(from < SIGHTLINE_MAX_TEAMS || from == SIGHTLINE_TEAM_NONE);
    SL_ASSERT(to < SIGHTLINE_MAX_TEAMS);
    return from == to ||
           (from != SIGHTLINE_TEAM_NONE && (game->shares_with[from].words[to / 64] >> to % 64 & 1));
}

bool game_is_enemy(const game_state *game, uint32_t team, uint32_t other)
{
    return other != SIGHTLINE_TEAM_NONE &&
           !(game_gives_sight(game, other, team) && game_gives_sight(game, team, other));
}

uint64_t game_bytes_read(const game_state *game)
{
    return game->file_bytes > 0 ? (uint64_t)ftello(game->stream) : 0;
}

sightline_actor *list_actors(const game_state *game, size_t *count, cli_error *error)
{
    if (!check_status(sightline_world_actors(game->world, NULL, 0, count), "list the actors",
                      error)) {
        return NULL;
    }
    sightline_actor *actors = calloc(*count + 1, sizeof *actors);
    if (actors == NULL) {
        error_out_of_memory(error);
        return NULL;
    }
    (void)sightline_world_actors(game->world, actors, *count, count);
    return actors;
}

sightline_actor_options get_actor(const game_state *game, sightline_actor actor)
{
    sightline_actor_options options = sightline_actor_defaults();
    (void)sightline_actor_get(game->world, actor, &options);
    return options;
}

bool actor_list_add(actor_list *list, sightline_actor actor)
{
    sightline_actor *items =
        array_reserve(list->items, &list->capacity, list->count + 1, sizeof *items);
    if (items != NULL) {
        list->items = items;
        items[list->count++] = actor;
    }
    return items != NULL;
}

void game_note_edit(game_state *game, sightline_rect rect)
{
    game->edit_count++;
    game->edited_area = game->frame_edited ? rect_union(game->edited_area, rect) : rect;
    game->frame_edited = true;
}

bool game_add_walk(game_state *game, walk added)
{
    SL_ASSERT(added.actor->alive && added.actor->scripted_move_number == 0);
    SL_ASSERT(added.frames_done < added.frames);
    walk *walks =
        array_reserve(game->walks, &game->walk_capacity, game->walk_count + 1, sizeof *walks);
    if (walks == NULL) {
        return false;
    }
    game->walks = walks;
    walks[game->walk_count++] = added;
    added.actor->scripted_move_number = (uint32_t)game->walk_count;
    return true;
}

id_entry *game_find_actor(const game_state *game, label id, cli_error *error)
{
    id_entry *found = id_map_find(&game->actors, id);
    if (found == NULL) {
        error_bad_input(error, "unknown id %s: no such actor is alive", label_format(id).text);
    }
    return found;
}

bool game_check_team(const game_state *game, uint32_t team, cli_error *error)
{
    uint32_t teams = game->settings.world.teams;
    return team < teams || team == SIGHTLINE_TEAM_NONE || team == SIGHTLINE_TEAM_OF_ACTOR ||
           error_bad_input(error, "team %s is out of range: 'teams' is %u, and they count from 0",
                           label_format(game_team_label(game, team)).text, teams);
}

bool game_check_radius(const game_state *game, const char *key, double radius, cli_error *error)
{
    double cells = radius / game->settings.world.cell_size;
    double square = cells * cells;
    return square + 0.001 < (double)SIGHTLINE_MAX_RADIUS * SIGHTLINE_MAX_RADIUS + 1 ||
           error_bad_input(error,
                           "%s: %g is %g cells, past the limit of %d; is the cell size right?", key,
                           radius, cells, SIGHTLINE_MAX_RADIUS);
}

sightline_point game_point_in_cells(const game_state *game, sightline_point position)
{
    const sightline_world_options *world = &game->settings.world;
    return (sightline_point){
        (position.x - (world->origin.x - game->position_shift.x)) / world->cell_size,
        (position.y - (world->origin.y - game->position_shift.y)) / world->cell_size};
}
