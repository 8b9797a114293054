/* Lists actors by their pairs in the matrix, by area, by cell, and by what a team knows. */
#include "query/list.h"

#include "query/result_heap.h"

typedef struct list_context {
    sl_query query;
    sl_result_heap heap;
    /* Only a query of an area uses these two. */
    sightline_rect cells;
    double radius; /* It is measured from the query's origin. A negative radius sets no limit. */
} list_context;

static void add_if_accepted(void *context, uint32_t slot)
{
    list_context *list = context;
    if (sl_query_accepts(&list->query, slot)) {
        sl_result_heap_add(&list->heap, slot);
    }
}

size_t sl_query_list_pairs(const sl_query *query, uint32_t slot, sl_direction direction,
                           sightline_actor *results, size_t capacity)
{
    SL_ASSERT(query->matrix != NULL);
    list_context list = {.query = sl_query_for_actor(query, slot),
                         .heap = {query->scene.actors, results, capacity, 0}};
    sl_matrix_visit(query->matrix, slot, direction, add_if_accepted, &list);
    return sl_result_heap_finish(&list.heap);
}

static void add_if_inside(void *context, uint32_t slot)
{
    const list_context *list = context;
    const sl_actor_state *state = &list->query.scene.states[slot];
    if (state->x >= list->cells.x0 && state->x <= list->cells.x1 && state->y >= list->cells.y0 &&
        state->y <= list->cells.y1 &&
        (list->radius < 0 || sl_distance(list->query.origin, state->position) <= list->radius)) {
        add_if_accepted(context, slot);
    }
}

static size_t list_area(const sl_query *query, sightline_rect cells, double radius,
                        sightline_actor *results, size_t capacity)
{
    SL_ASSERT(cells.x0 <= cells.x1 && cells.y0 <= cells.y1);
    const sl_actors *actors = query->scene.actors;
    list_context list = {*query, {actors, results, capacity, 0}, cells, radius};
    int32_t left = sl_max_i32(cells.x0, 0) >> SL_BUCKET_SHIFT;
    int32_t top = sl_max_i32(cells.y0, 0) >> SL_BUCKET_SHIFT;
    int32_t right = sl_min_i32(sl_max_i32(cells.x1, 0), actors->grid.width) >> SL_BUCKET_SHIFT;
    int32_t bottom = sl_min_i32(sl_max_i32(cells.y1, 0), actors->grid.height) >> SL_BUCKET_SHIFT;
    /* If the area has more buckets than the world has slots, it is faster to test every actor. */
    if ((int64_t)(right - left + 1) * (bottom - top + 1) > actors->slots) {
        sl_query_visit_map(query, add_if_inside, &list);
        return sl_result_heap_finish(&list.heap);
    }
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            sl_query_visit_bucket(query, column, row, add_if_inside, &list);
        }
    }
    return sl_result_heap_finish(&list.heap);
}

size_t sl_query_list_rect(const sl_query *query, sightline_rect cells, sightline_actor *results,
                          size_t capacity)
{
    return list_area(query, cells, -1, results, capacity);
}

size_t sl_query_list_disc(const sl_query *query, double radius, sightline_actor *results,
                          size_t capacity)
{
    SL_ASSERT(radius >= 0);
    sightline_point centre = query->origin;
    sightline_cell low =
        sl_query_nearest_cell(query, (sightline_point){centre.x - radius, centre.y - radius});
    sightline_cell high =
        sl_query_nearest_cell(query, (sightline_point){centre.x + radius, centre.y + radius});
    /* The margin of one cell covers the rounding of the two corners. */
    sightline_rect cells = {low.x - 1, low.y - 1, high.x + 1, high.y + 1};
    return list_area(query, cells, radius, results, capacity);
}

size_t sl_query_list_cell(const sl_scene *scene, sightline_cell cell, sl_cell_relation relation,
                          sightline_actor *results, size_t capacity)
{
    bool viewers = relation == SL_SEES_CELL;
    sightline_rect cells =
        sl_grid_window(&scene->actors->grid, cell.x, cell.y, viewers ? scene->widest : 0);
    sl_result_heap heap = {scene->actors, results, capacity, 0};
    for (int32_t row = cells.y0 >> SL_BUCKET_SHIFT; row <= cells.y1 >> SL_BUCKET_SHIFT; row++) {
        for (int32_t column = cells.x0 >> SL_BUCKET_SHIFT; column <= cells.x1 >> SL_BUCKET_SHIFT;
             column++) {
            uint32_t slot = sl_spatial_first(scene->spatial_grid, (uint32_t)column, (uint32_t)row);
            for (; slot != SL_NO_SLOT; slot = sl_spatial_next(scene->spatial_grid, slot)) {
                const sl_actor_state *actor = &scene->states[slot];
                if (viewers ? sl_footprint_has(&scene->footprints[slot], cell.x, cell.y)
                            : actor->x == cell.x && actor->y == cell.y) {
                    sl_result_heap_add(&heap, slot);
                }
            }
        }
    }
    return sl_result_heap_finish(&heap);
}

size_t sl_query_list_known(const sl_actors *actors, const uint64_t *team_sets, uint32_t team_words,
                           uint32_t team, sightline_actor *results, size_t capacity)
{
    SL_ASSERT(team_sets == NULL || team / 64 < team_words);
    size_t count = 0;
    for (uint32_t index = 0; index < actors->spawn_index_count; index++) {
        uint32_t slot = actors->by_spawn_index[index];
        if (slot != SL_NO_SLOT &&
            (team_sets ? sl_bitset_has(&team_sets[(size_t)slot * team_words], team)
                       : sl_is_actor(&actors->now[slot]))) {
            if (count < capacity) {
                results[count] = sl_actor_handle(actors, actors->now, slot);
            }
            count++;
        }
    }
    return count;
}
