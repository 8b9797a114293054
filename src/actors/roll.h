/* Collects actors in any order into the caller's buffer, and leaves there the first ones by
 * spawning, in order. It needs no other memory: until the end the buffer is a heap of ranks. */
#ifndef SL_ACTORS_ROLL_H
#define SL_ACTORS_ROLL_H

#include "actors/table.h"

typedef struct sl_roll {
    const sl_actors *actors;
    sightline_actor *buffer;
    size_t capacity;
    size_t count; /* of all that were added */
} sl_roll;

void sl_roll_add(sl_roll *roll, uint32_t slot);

/* Turns the buffer into handles of the last frame, and returns `count`. */
size_t sl_roll_close(sl_roll *roll);

#endif
