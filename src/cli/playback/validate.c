#include "cli/playback/validate.h"

member *find_actor(const game_state *game, label id, problem *why)
{
    member *found = id_map_find(&game->actors, id);
    if (found == NULL) {
        problem_input(why, "unknown id %s: no such actor is alive", label_format(id).text);
    }
    return found;
}

bool check_team(const game_state *game, uint32_t team, problem *why)
{
    uint32_t teams = game->settings.world.teams;
    return team < teams || team == SIGHTLINE_TEAM_NONE || team == SIGHTLINE_TEAM_OF_ACTOR ||
           problem_input(why, "team %s is out of range: 'teams' is %u, and they count from 0",
                         label_format(game_team_label(game, team)).text, teams);
}

bool check_radius(const game_state *game, const char *key, double radius, problem *why)
{
    double cells = radius / game->settings.world.cell_size;
    double square = cells * cells;
    return square + 0.001 < (double)SIGHTLINE_MAX_RADIUS * SIGHTLINE_MAX_RADIUS + 1 ||
           problem_input(why, "%s: %g is %g cells, past the limit of %d; is the cell size right?",
                         key, radius, cells, SIGHTLINE_MAX_RADIUS);
}

bool check_rect(const game_state *game, sightline_rect rect, problem *why)
{
    const terrain *ground = &game->terrain;
    return (rect.x1 < (int32_t)ground->width && rect.y1 < (int32_t)ground->height) ||
           problem_input(why, "cell (%d, %d) is out of range: the grid is %u x %u", rect.x1,
                         rect.y1, ground->width, ground->height);
}

bool check_room_for_actor(const game_state *game, problem *why)
{
    bool dense = settings_want_pairs(&game->settings) &&
                 game->settings.pairs.range == SIGHTLINE_PAIR_RANGE_ALL;
    size_t limit = dense ? SIGHTLINE_MAX_DENSE_ACTORS : SIGHTLINE_MAX_ACTORS;
    return game->actors.alive < limit || problem_input(why, "past the limit of %zu actors%s", limit,
                                                       dense ? " with range=all" : "");
}
