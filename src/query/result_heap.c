#include "query/result_heap.h"

/* Puts a rank in the place of the top of the heap, which is its greatest. */
static void replace_top(sightline_actor *heap, size_t size, uint64_t rank)
{
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * child + 1) {
        child += child + 1 < size && heap[child + 1].bits > heap[child].bits;
        if (heap[child].bits < rank) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at].bits = rank;
}

void sl_result_heap_add(sl_result_heap *roll, uint32_t slot)
{
    sightline_actor *heap = roll->buffer;
    uint32_t rank = roll->actors->spawn_index[slot];
    size_t at = roll->count++;
    if (at < roll->capacity) {
        for (; at > 0 && heap[(at - 1) / 2].bits < rank; at = (at - 1) / 2) {
            heap[at] = heap[(at - 1) / 2];
        }
        heap[at].bits = rank;
    } else if (roll->capacity > 0 && rank < heap[0].bits) {
        replace_top(heap, roll->capacity, rank);
    }
}

size_t sl_result_heap_finish(sl_result_heap *roll)
{
    const sl_actors *actors = roll->actors;
    sightline_actor *heap = roll->buffer;
    for (size_t size = roll->count < roll->capacity ? roll->count : roll->capacity; size-- > 0;) {
        uint32_t last = actors->by_spawn_index[heap[0].bits];
        replace_top(heap, size, heap[size].bits);
        heap[size] = sl_actor_handle(actors, actors->now, last);
    }
    return roll->count;
}
