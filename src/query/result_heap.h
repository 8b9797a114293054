/* Collects actors in any order into the caller's buffer, and leaves there the first ones by
 * spawning, in order. It needs no other memory: until the end the buffer is a heap of ranks. */
#ifndef SL_QUERY_RESULT_HEAP_H
#define SL_QUERY_RESULT_HEAP_H

#include "actors/actor_table.h"

typedef struct sl_result_heap {
    const sl_actors *actors;
    sightline_actor *buffer;
    size_t capacity;
    size_t count; /* of all that were added */
} sl_result_heap;

void sl_result_heap_add(sl_result_heap *roll, uint32_t slot);

/* Turns the buffer into handles of the last frame, and returns `count`. */
size_t sl_result_heap_finish(sl_result_heap *roll);

#endif
