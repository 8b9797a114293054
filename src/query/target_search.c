/* Keeps the k nearest of the targets that are offered. */
#include "query/target_search.h"

/* While a search runs, `actor.bits` is the spawn index, so ties go by order of spawning. */
static bool is_nearer(const sightline_target *a, const sightline_target *b)
{
    return a->distance != b->distance ? a->distance < b->distance : a->actor.bits < b->actor.bits;
}

static inline void replace_farthest(sightline_target *heap, size_t size, sightline_target target)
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

void sl_target_search_offer(const sl_target_query *targets, sl_target_search *search, uint32_t slot)
{
    const sl_query *query = &targets->query;
    SL_ASSERT(search->count <= targets->k);
    double distance = sl_target_distance(query, search->origin, slot);
    if (distance > search->bound || !sl_has_kinds(query, search->kinds, slot)) {
        return;
    }
    /* The id holds the slot until the search is finished. */
    sightline_target target = {{query->scene.actors->spawn_index[slot]}, slot, distance, false};
    sightline_target *heap = search->heap;
    if (search->count < targets->k) {
        size_t hole = search->count++;
        for (; hole > 0 && is_nearer(&heap[(hole - 1) / 2], &target); hole = (hole - 1) / 2) {
            heap[hole] = heap[(hole - 1) / 2];
        }
        heap[hole] = target;
    } else if (is_nearer(&target, &heap[0])) {
        replace_farthest(heap, targets->k, target);
    }
    if (search->count == targets->k) {
        search->bound = heap[0].distance;
    }
}

void sl_target_search_finish(const sl_target_query *targets, uint32_t team,
                             const sl_target_search *search)
{
    sightline_target *heap = search->heap;
    for (size_t size = search->count; size-- > 0;) {
        uint32_t slot = (uint32_t)heap[0].id;
        double distance = heap[0].distance;
        if (size > 0) {
            replace_farthest(heap, size, heap[size]);
        }
        heap[size] = sl_target_of(&targets->query, team, slot, distance);
    }
}
