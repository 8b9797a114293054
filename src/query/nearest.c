/* Finds the k nearest targets. During the search, the caller's buffer is a max-heap with the
 * farthest target at its root, and it stores spawn indices in place of handles. */

#include "query/nearest.h"

typedef struct nearest_search {
    sl_query query;
    sightline_target *heap;
    size_t count, k;
} nearest_search;

static bool is_nearer(const sightline_target *a, const sightline_target *b)
{
    return a->distance != b->distance ? a->distance < b->distance : a->actor.bits < b->actor.bits;
}

static void replace_farthest(sightline_target *heap, size_t size, sightline_target target)
{
    size_t hole = 0;
    while (2 * hole + 1 < size) {
        size_t child = 2 * hole + 1;
        child += child + 1 < size && is_nearer(&heap[child], &heap[child + 1]);
        if (!is_nearer(&target, &heap[child])) {
            break;
        }
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = target;
}

static void add_candidate(void *context, uint32_t slot)
{
    nearest_search *search = context;
    SL_ASSERT(search->k > 0 && search->count <= search->k);
    const sl_actor_state *state = &search->query.scene.states[slot];
    if ((state->flags & SL_PASSENGER) != 0 || !sl_query_accepts(&search->query, slot)) {
        return;
    }
    sightline_target target = {{search->query.scene.actors->spawn_index[slot]},
                               state->id,
                               sl_distance(search->query.origin, state->position)};
    if (search->count == search->k) {
        if (is_nearer(&target, &search->heap[0])) {
            replace_farthest(search->heap, search->k, target);
        }
        return;
    }
    size_t hole = search->count++;
    while (hole > 0 && is_nearer(&search->heap[(hole - 1) / 2], &target)) {
        search->heap[hole] = search->heap[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    search->heap[hole] = target;
}

/* Searches the buckets on the border of the square that extends `ring` buckets from the centre. */
static void search_ring(nearest_search *search, sightline_cell centre, int32_t ring)
{
    for (int32_t dy = -ring; dy <= ring; dy++) {
        int32_t step = dy == -ring || dy == ring ? 1 : 2 * ring;
        for (int32_t dx = -ring; dx <= ring; dx += step) {
            sl_query_visit_bucket(&search->query, centre.x + dx, centre.y + dy, add_candidate,
                                  search);
        }
    }
}

/* Returns whether no actor farther away than `distance` can become a result. */
static bool can_stop_at(const nearest_search *search, double distance)
{
    double within = search->query.filter.within;
    return (within > 0 && within < distance) ||
           (search->count == search->k && search->heap[0].distance < distance);
}

/* Searches rings of buckets outward. Once testing every actor would be less work, it starts again
 * and does that. */
static void search_map(nearest_search *search)
{
    const sl_scene *scene = &search->query.scene;
    sightline_cell cell = sl_query_nearest_cell(&search->query, search->query.origin);
    sightline_cell centre = {cell.x >> SL_BUCKET_SHIFT, cell.y >> SL_BUCKET_SHIFT};
    int32_t rings = (int32_t)sl_max_u32(scene->spatial_grid->columns, scene->spatial_grid->rows);
    for (int32_t ring = 0; ring < rings; ring++) {
        if ((uint32_t)(ring * ring) > scene->actors->slots) {
            search->count = 0;
            sl_query_visit_map(&search->query, add_candidate, search);
            return;
        }
        search_ring(search, centre, ring);
        /* Every actor within this distance has been visited. The half cell allows for rounding. */
        if (can_stop_at(search,
                        ((ring << SL_BUCKET_SHIFT) - 0.5) * scene->actors->grid.cell_size)) {
            return;
        }
    }
}

size_t sl_query_nearest(const sl_query *query, uint32_t slot, sightline_eyes eyes,
                        sightline_target *targets, size_t k)
{
    SL_ASSERT(eyes != SIGHTLINE_EYES_OWN || query->matrix != NULL);
    SL_ASSERT(targets != NULL || k == 0);
    nearest_search search = {sl_query_for_actor(query, slot), targets, 0, k};
    if (k == 0 || search.query.team == SIGHTLINE_TEAM_NONE) {
        return 0;
    }
    if (eyes == SIGHTLINE_EYES_OWN) {
        sl_matrix_visit(query->matrix, slot, SL_SEES, add_candidate, &search);
    } else {
        search_map(&search);
    }
    const sl_actors *actors = query->scene.actors;
    for (size_t size = search.count; size-- > 0;) {
        sightline_target farthest = targets[0];
        replace_farthest(targets, size, targets[size]);
        farthest.actor =
            sl_actor_handle(actors, actors->now, actors->by_spawn_index[farthest.actor.bits]);
        targets[size] = farthest;
    }
    return search.count;
}
