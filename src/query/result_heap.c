/* A bounded max-heap that keeps the smallest spawn indices. */
#include "query/result_heap.h"

/* Replaces the root, which is the largest index, and restores the heap order. */
static void replace_root(sightline_actor *heap, size_t size, uint64_t index)
{
    size_t hole = 0;
    for (size_t child = 1; child < size; hole = child, child = 2 * child + 1) {
        child += child + 1 < size && heap[child + 1].bits > heap[child].bits;
        if (heap[child].bits < index) {
            break;
        }
        heap[hole] = heap[child];
    }
    heap[hole].bits = index;
}

void sl_result_heap_add(sl_result_heap *results, uint32_t slot)
{
    sightline_actor *heap = results->buffer;
    uint32_t index = results->actors->spawn_index[slot];
    SL_ASSERT(results->actors->by_spawn_index[index] == slot);
    SL_ASSERT(heap != NULL || results->capacity == 0);
    size_t hole = results->count++;
    if (hole < results->capacity) {
        for (; hole > 0 && heap[(hole - 1) / 2].bits < index; hole = (hole - 1) / 2) {
            heap[hole] = heap[(hole - 1) / 2];
        }
        heap[hole].bits = index;
    } else if (results->capacity > 0 && index < heap[0].bits) {
        replace_root(heap, results->capacity, index);
    }
}

size_t sl_result_heap_finish(sl_result_heap *results)
{
    const sl_actors *actors = results->actors;
    sightline_actor *heap = results->buffer;
    for (size_t size = results->count < results->capacity ? results->count : results->capacity;
         size-- > 0;) {
        uint32_t slot = actors->by_spawn_index[heap[0].bits];
        replace_root(heap, size, heap[size].bits);
        heap[size] = sl_actor_handle(actors, &actors->now, slot);
    }
    return results->count;
}
