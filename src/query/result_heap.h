/* Collects a query's results in any order, and returns the first `capacity` in order of spawning.
 *
 * The caller owns the buffer, and no other memory is needed: until sl_result_heap_finish, the
 * buffer is a max-heap of spawn indices. */
#ifndef SL_QUERY_RESULT_HEAP_H
#define SL_QUERY_RESULT_HEAP_H

#include "actors/actor_table.h"

typedef struct sl_result_heap {
    const sl_actors *actors;
    sightline_actor *buffer;
    size_t capacity;
    size_t count; /* This counts every result, also those that did not fit. */
} sl_result_heap;

void sl_result_heap_add(sl_result_heap *results, uint32_t slot);

/* Sorts the buffer, converts it to handles of the last frame, and returns `count`. */
size_t sl_result_heap_finish(sl_result_heap *results);

#endif
