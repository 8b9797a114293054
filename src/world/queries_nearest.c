/* The nearest enemies. Until the end, the caller's buffer is a heap with the farthest on top, and
 * holds ranks in place of handles. */
#include "matrix/judge.h"
#include "world/queries.h"

typedef struct hunt {
    sl_query query;
    sightline_target *heap;
    size_t count, k;
} hunt;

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

static void consider(void *context, uint32_t slot)
{
    hunt *search = context;
    if (!sl_query_admits(&search->query, slot)) {
        return;
    }
    const sl_actor_state *state = &search->query.scene.states[slot];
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

static void search_ring(hunt *search, sightline_cell patch, int32_t ring)
{
    for (int32_t down = -ring; down <= ring; down++) {
        int32_t step = down == -ring || down == ring ? 1 : 2 * ring;
        for (int32_t across = -ring; across <= ring; across += step) {
            sl_query_visit_patch(&search->query, patch.x + across, patch.y + down, consider,
                                 search);
        }
    }
}

/* Whether nobody farther away than this can count. */
static bool is_settled(const hunt *search, double distance)
{
    double within = search->query.filter.within;
    return (within > 0 && within < distance) ||
           (search->count == search->k && search->heap[0].distance < distance);
}

/* Searches rings of patches outward, until looking at every actor would be less work. */
static void search_map(hunt *search)
{
    const sl_scene *scene = &search->query.scene;
    sightline_cell cell = sl_query_nearest_cell(&search->query, search->query.origin);
    sightline_cell patch = {cell.x >> SL_BUCKET_SHIFT, cell.y >> SL_BUCKET_SHIFT};
    int32_t rings = (int32_t)sl_max_u32(scene->places->columns, scene->places->rows);
    for (int32_t ring = 0; ring < rings; ring++) {
        if ((uint32_t)(ring * ring) > scene->actors->slots) {
            search->count = 0;
            sl_query_visit_map(&search->query, consider, search);
            return;
        }
        search_ring(search, patch, ring);
        /* Less half a cell, for rounding. */
        if (is_settled(search, ((ring << SL_BUCKET_SHIFT) - 0.5) * scene->actors->grid.cell_size)) {
            return;
        }
    }
}

size_t sl_query_nearest(const sl_query *query, uint32_t slot, sightline_eyes eyes,
                        sightline_target *targets, size_t k)
{
    hunt search = {sl_query_for(query, slot), targets, 0, k};
    if (k == 0 || search.query.team == SIGHTLINE_TEAM_NONE) {
        return 0;
    }
    if (eyes == SIGHTLINE_EYES_OWN) {
        sl_matrix_visit(query->matrix, slot, SL_SEES, consider, &search);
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

sightline_status sl_query_open_nearest(sl_query *query, const sightline_world *world,
                                       const sightline_filter *filter, sightline_eyes eyes)
{
    SL_TRY(sl_require((uint32_t)eyes <= SIGHTLINE_EYES_TEAM));
    SL_TRY(sl_query_open(query, world, filter, eyes == SIGHTLINE_EYES_OWN));
    query->filter.enemies_only = true;
    return SIGHTLINE_OK;
}

sightline_status sightline_actor_nearest_enemies(const sightline_world *world,
                                                 sightline_actor actor, sightline_eyes eyes,
                                                 const sightline_filter *filter,
                                                 sightline_target *targets, size_t k, size_t *count)
{
    sl_query query;
    uint32_t slot = 0;
    SL_TRY(sl_query_open_nearest(&query, world, filter, eyes));
    SL_TRY(sl_require(count != NULL && (targets != NULL || k == 0)));
    SL_TRY(sl_world_find_actor(world, actor, &slot));
    *count = sl_query_nearest(&query, slot, eyes, targets, k);
    return SIGHTLINE_OK;
}
