/* Queues a large batch of moves on several threads.
 *
 * Each job checks one range of the batch, and copies it to lane 0's `bulk_moves`, sorted by page. A
 * run is the moves of one job for one page. Each run then becomes a single command in that page's
 * list. The queue owns the copies, so the caller's arrays are not needed after the call. */
#ifndef SL_ACTORS_BULK_MOVES_H
#define SL_ACTORS_BULK_MOVES_H

#include "actors/command_queue.h"
#include "actors/handle_pool.h"

#include <sightline/pool.h>

typedef struct sl_move_batch {
    const sightline_actor *actors;
    const sightline_point *positions; /* If this is NULL, the moves are in `cells`. */
    const sightline_cell *cells;
    size_t count;
} sl_move_batch;

/* Refuses the first move whose handle is not an actor's, or whose position is not finite. The move
 * of an actor whose removal is queued passes unchecked, and the step drops it. */
sightline_status sl_move_batch_check(const sl_move_batch *moves, const sl_handle_pool *handles);

/* Makes room for `count` moves. Returns false if the batch is too small to be worth the pool's
 * threads, or if memory is short. The caller then pushes the moves on its own thread. */
bool sl_queue_reserve_bulk(sl_command_queue *queue, size_t count, const sl_handle_pool *handles,
                           const sightline_pool *pool);

/* Checks the moves, and queues all or none. sl_queue_reserve_bulk must have returned true. */
sightline_status sl_queue_push_bulk(sl_command_queue *queue, const sl_move_batch *moves,
                                    const sl_handle_pool *handles, sightline_pool *pool);

#endif
