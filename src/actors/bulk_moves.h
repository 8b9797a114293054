/* Queues a large batch of moves on several threads. Each job checks a share of the batch, and
 * copies it to the bulk of lane 0 in order of page. The pages' chains then get one command for each
 * run. */
#ifndef SL_ACTORS_BULK_MOVES_H
#define SL_ACTORS_BULK_MOVES_H

#include "actors/command_queue.h"
#include "actors/handle_pool.h"

#include <sightline/pool.h>

typedef struct sl_move_batch {
    const sightline_actor *actors;
    const sightline_point *positions; /* or else */
    const sightline_cell *cells;
    size_t count;
} sl_move_batch;

/* SIGHTLINE_ERROR_HANDLE if any handle is no actor's, else _ARGUMENT if any position is not finite.
 */
sightline_status sl_move_batch_check(const sl_move_batch *moves, const sl_handle_pool *handles);

/* Makes room for a batch of so many moves, if it repays that pool's threads. False if it does not,
 * or there is no room: the batch is then queued the plain way. */
bool sl_queue_reserve_bulk(sl_command_queue *queue, size_t count, const sl_handle_pool *handles,
                           const sightline_pool *pool);

/* After that: checks them, and queues all or none. */
sightline_status sl_queue_push_bulk(sl_command_queue *queue, const sl_move_batch *moves,
                                    const sl_handle_pool *handles, sightline_pool *pool);

#endif
