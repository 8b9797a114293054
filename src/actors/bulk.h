/* Queues a large batch of moves on several threads. Each job checks a share of the batch, and
 * copies it to the bulk of lane 0 in order of page. The pages' chains then get one command for each
 * run. */
#ifndef SL_ACTORS_BULK_H
#define SL_ACTORS_BULK_H

#include "actors/queue.h"
#include "actors/registry.h"

#include <sightline/pool.h>

typedef struct sl_moves {
    const sightline_actor *actors;
    const sightline_point *positions; /* or else */
    const sightline_cell *cells;
    size_t count;
} sl_moves;

/* SIGHTLINE_ERROR_HANDLE if any handle is no actor's, else _ARGUMENT if any position is not finite.
 */
sightline_status sl_moves_check(const sl_moves *moves, const sl_registry *registry);

/* Whether the batch repays that pool's threads. */
bool sl_moves_are_bulky(const sl_moves *moves, const sl_registry *registry,
                        const sightline_pool *pool);

/* Checks them too, and queues all or none. `slots` is the most that the world has room for. */
sightline_status sl_queue_bulk(sl_queue *queue, const sl_moves *moves, const sl_registry *registry,
                               uint32_t slots, sightline_pool *pool);

#endif
