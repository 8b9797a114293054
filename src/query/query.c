/* Applies a query's filter, and visits the actors of the spatial grid. */
#include "query/query.h"

/* An asker without a team has no fog, so only stealth hides an actor from it. */
static bool is_known_to_asker(const sl_query *query, uint32_t slot)
{
    if (query->team == SIGHTLINE_TEAM_NONE) {
        return !(query->scene.states[slot].flags & SL_STEALTH);
    }
    return sl_scene_team_sees(&query->scene, query->team, slot);
}

bool sl_query_accepts(const sl_query *query, uint32_t slot)
{
    const sightline_filter *filter = &query->filter;
    const sl_actor_state *state = &query->scene.states[slot];
    return (filter->unseen_too || is_known_to_asker(query, slot)) &&
           (!filter->enemies_only ||
            sl_rules_are_enemies(query->rules, query->team, state->team)) &&
           (filter->kinds == 0 || (filter->kinds & state->kinds) != 0) &&
           (state->team == SIGHTLINE_TEAM_NONE ||
            !sl_bitset_has(filter->skip_teams.words, state->team)) &&
           (filter->within == 0 || sl_distance(query->origin, state->position) <= filter->within);
}

static int32_t nearest_index(double coordinate, double cell_size, int32_t cells)
{
    SL_ASSERT(!isnan(coordinate));
    double index = coordinate / cell_size;
    if (index >= cells) {
        return cells - 1;
    }
    return index > 0 ? (int32_t)index : 0;
}

sightline_cell sl_query_nearest_cell(const sl_query *query, sightline_point position)
{
    const sl_grid *grid = &query->scene.actors->grid;
    return (sightline_cell){nearest_index(position.x, grid->cell_size, grid->width),
                            nearest_index(position.y, grid->cell_size, grid->height)};
}

void sl_query_visit_bucket(const sl_query *query, int32_t column, int32_t row,
                           sl_slot_visitor *visit, void *context)
{
    const sl_spatial_grid *grid = query->scene.spatial_grid;
    if ((uint32_t)column >= grid->columns || (uint32_t)row >= grid->rows) {
        return;
    }
    for (uint32_t slot = sl_spatial_first(grid, (uint32_t)column, (uint32_t)row);
         slot != SL_NO_SLOT; slot = sl_spatial_next(grid, slot)) {
        visit(context, slot);
    }
}

void sl_query_visit_map(const sl_query *query, sl_slot_visitor *visit, void *context)
{
    for (uint32_t slot = 0; slot < query->scene.actors->slots; slot++) {
        if (sl_is_actor_on_map(&query->scene.states[slot])) {
            visit(context, slot);
        }
    }
}
