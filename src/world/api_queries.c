/* Filters, and the queries that list actors. */
#include "world/queries.h"

#include "base/options.h"
#include "matrix/judge.h"
#include "query/result_heap.h"

#include <math.h>

sightline_status sl_query_open(sl_query *query, const sightline_world *world,
                               const sightline_filter *filter, bool needs_matrix)
{
    SL_TRY(sl_world_require_idle(world));
    *query = (sl_query){.filter = sightline_filter_defaults(),
                        .scene = sl_world_scene(world),
                        .matrix = world->matrix};
    if (filter) {
        SL_TRY(sl_options_check(filter, sizeof *filter));
        query->filter = *filter;
    }
    SL_TRY(sl_require(query->filter.within >= 0 && isfinite(query->filter.within)));
    return needs_matrix && world->matrix == NULL ? SIGHTLINE_ERROR_STATE : SIGHTLINE_OK;
}

static bool may_see(const sl_query *query, uint32_t slot)
{
    if (query->team == SIGHTLINE_TEAM_NONE) {
        return !(query->scene.states[slot].flags & SL_STEALTH);
    }
    return sl_scene_team_sees(&query->scene, query->team, slot);
}

bool sl_query_admits(const sl_query *query, uint32_t slot)
{
    const sightline_filter *filter = &query->filter;
    const sl_actor_state *state = &query->scene.states[slot];
    return (filter->unseen_too || may_see(query, slot)) &&
           (!filter->enemies_only || sl_are_enemies(query->team, state->team)) &&
           (filter->kinds == 0 || (filter->kinds & state->kinds) != 0) &&
           (state->team == SIGHTLINE_TEAM_NONE ||
            !sl_bitset_has(filter->skip_teams.words, state->team)) &&
           (filter->within == 0 || sl_distance(query->origin, state->position) <= filter->within);
}

static int32_t nearest_index(double coordinate, double cell_size, int32_t cells)
{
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

void sl_query_visit_patch(const sl_query *query, int32_t column, int32_t row,
                          sl_slot_visitor *visit, void *context)
{
    const sl_spatial_grid *places = query->scene.places;
    if ((uint32_t)column >= places->columns || (uint32_t)row >= places->rows) {
        return;
    }
    for (uint32_t slot = sl_spatial_first(places, (uint32_t)column, (uint32_t)row);
         slot != SL_NO_SLOT; slot = sl_spatial_next(places, slot)) {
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

typedef struct listing {
    sl_query query;
    sl_result_heap roll;
    sightline_rect cells; /* for an area; so is the next */
    double radius;        /* from the query's origin; below 0 for none */
} listing;

static void list_one(void *context, uint32_t slot)
{
    listing *list = context;
    if (sl_query_admits(&list->query, slot)) {
        sl_result_heap_add(&list->roll, slot);
    }
}

size_t sl_query_list(const sl_query *query, uint32_t slot, sl_direction direction,
                     sightline_actor *actors, size_t capacity)
{
    listing list = {.query = sl_query_for(query, slot),
                    .roll = {query->scene.actors, actors, capacity, 0}};
    sl_matrix_visit(query->matrix, slot, direction, list_one, &list);
    return sl_result_heap_finish(&list.roll);
}

static sightline_status list_for_actor(const sightline_world *world, sightline_actor actor,
                                       sl_direction direction, const sightline_filter *filter,
                                       sightline_actor *actors, size_t capacity, size_t *count)
{
    sl_query query;
    uint32_t slot = 0;
    SL_TRY(sl_query_open(&query, world, filter, true));
    SL_TRY(sl_require(count != NULL && (actors != NULL || capacity == 0)));
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    *count = sl_query_list(&query, slot, direction, actors, capacity);
    return SIGHTLINE_OK;
}

sightline_status sightline_actor_sees(const sightline_world *world, sightline_actor actor,
                                      const sightline_filter *filter, sightline_actor *actors,
                                      size_t capacity, size_t *count)
{
    return list_for_actor(world, actor, SL_SEES, filter, actors, capacity, count);
}

sightline_status sightline_actor_seen_by(const sightline_world *world, sightline_actor actor,
                                         const sightline_filter *filter, sightline_actor *actors,
                                         size_t capacity, size_t *count)
{
    return list_for_actor(world, actor, SL_IS_SEEN_BY, filter, actors, capacity, count);
}

static void list_if_inside(void *context, uint32_t slot)
{
    const listing *list = context;
    const sl_actor_state *state = &list->query.scene.states[slot];
    if (state->x >= list->cells.x0 && state->x <= list->cells.x1 && state->y >= list->cells.y0 &&
        state->y <= list->cells.y1 &&
        (list->radius < 0 || sl_distance(list->query.origin, state->position) <= list->radius)) {
        list_one(context, slot);
    }
}

static size_t list_area(listing *list)
{
    const sl_actors *actors = list->query.scene.actors;
    int32_t left = sl_max_i32(list->cells.x0, 0) >> SL_BUCKET_SHIFT;
    int32_t top = sl_max_i32(list->cells.y0, 0) >> SL_BUCKET_SHIFT;
    int32_t right =
        sl_min_i32(sl_max_i32(list->cells.x1, 0), actors->grid.width) >> SL_BUCKET_SHIFT;
    int32_t bottom =
        sl_min_i32(sl_max_i32(list->cells.y1, 0), actors->grid.height) >> SL_BUCKET_SHIFT;
    if ((int64_t)(right - left + 1) * (bottom - top + 1) > actors->slots) {
        sl_query_visit_map(&list->query, list_if_inside, list);
        return sl_result_heap_finish(&list->roll);
    }
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            sl_query_visit_patch(&list->query, column, row, list_if_inside, list);
        }
    }
    return sl_result_heap_finish(&list->roll);
}

static sightline_status open_area(listing *list, const sightline_world *world, uint32_t team,
                                  const sightline_filter *filter, sightline_actor *actors,
                                  size_t capacity)
{
    SL_TRY(sl_query_open(&list->query, world, filter, false));
    SL_TRY(sl_world_require_team(world, team));
    list->query.team = team;
    list->query.filter.within = 0;
    list->roll = (sl_result_heap){&world->actors, actors, capacity, 0};
    return sl_require(actors != NULL || capacity == 0);
}

sightline_status sightline_team_actors_in_disc(const sightline_world *world, uint32_t team,
                                               sightline_point centre, double radius,
                                               const sightline_filter *filter,
                                               sightline_actor *actors, size_t capacity,
                                               size_t *count)
{
    listing list = {.radius = radius};
    SL_TRY(open_area(&list, world, team, filter, actors, capacity));
    SL_TRY(
        sl_require(count != NULL && sl_point_is_finite(centre) && radius >= 0 && isfinite(radius)));
    list.query.origin = centre;
    sightline_cell low =
        sl_query_nearest_cell(&list.query, (sightline_point){centre.x - radius, centre.y - radius});
    sightline_cell high =
        sl_query_nearest_cell(&list.query, (sightline_point){centre.x + radius, centre.y + radius});
    /* One cell more, since these corners were rounded. */
    list.cells = (sightline_rect){low.x - 1, low.y - 1, high.x + 1, high.y + 1};
    *count = list_area(&list);
    return SIGHTLINE_OK;
}

sightline_status sightline_team_actors_in_rect(const sightline_world *world, uint32_t team,
                                               sightline_rect rect, const sightline_filter *filter,
                                               sightline_actor *actors, size_t capacity,
                                               size_t *count)
{
    listing list = {.cells = rect, .radius = -1};
    SL_TRY(open_area(&list, world, team, filter, actors, capacity));
    SL_TRY(sl_require(count != NULL && rect.x0 <= rect.x1 && rect.y0 <= rect.y1));
    *count = list_area(&list);
    return SIGHTLINE_OK;
}
