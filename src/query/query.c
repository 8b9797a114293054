/* Applies a query's filter. */
#include "query/query.h"

#include "base/real.h"

const sightline_pair_options sl_exact_pair_options = {.rules = SIGHTLINE_PAIR_RULES_GAME};

bool sl_query_accepts(const sl_query *query, uint32_t team, sightline_point origin, uint32_t slot)
{
    const sightline_filter *filter = &query->filter;
    const sl_scene *scene = &query->scene;
    sl_actor_state actor = sl_scene_actor(scene, slot);
    /* An asker without a team has no fog, so only stealth hides an actor from it. */
    bool known = team == SIGHTLINE_TEAM_NONE ? (actor.flags & SL_STEALTH) == 0
                                             : sl_scene_team_sees(scene, team, slot);
    return (filter->unseen_too || known) &&
           (!filter->enemies_only || (sl_are_enemies(scene->rules->sharing, team, actor.team) &&
                                      (actor.flags & SL_PASSENGER) == 0)) &&
           (filter->kinds == 0 || (filter->kinds & actor.kinds) != 0) &&
           (actor.team == SIGHTLINE_TEAM_NONE || !sl_teams_has(&filter->skip_teams, actor.team)) &&
           (filter->within == 0 || sl_distance(origin, actor.position) <= filter->within);
}

static int16_t nearest_index(double coordinate, double cell_size, int32_t cells)
{
    SL_ASSERT(!sl_is_nan(coordinate));
    double index = coordinate / cell_size;
    return (int16_t)(index >= cells ? cells - 1 : index > 0 ? (int32_t)index : 0);
}

sl_cell16 sl_query_nearest_cell(const sl_query *query, sightline_point position)
{
    const sl_grid *grid = &query->scene.actors->grid;
    return (sl_cell16){nearest_index(position.x - grid->origin.x, grid->cell_size, grid->width),
                       nearest_index(position.y - grid->origin.y, grid->cell_size, grid->height)};
}
