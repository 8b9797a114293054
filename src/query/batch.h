/* Runs the same query for many actors in parallel. The caller owns every array in a batch. Several
 * threads may run batches on one pool at the same time. */
#ifndef SL_QUERY_BATCH_H
#define SL_QUERY_BATCH_H

#include "query/query.h"

typedef struct sl_batch {
    /* One of these two arrays holds the askers. A plain handle has no range or kinds of its own. */
    const sightline_actor *handles;
    const sightline_asker *askers;
    size_t count;
    size_t *counts; /* Each asker gets its number of results here. */
    sightline_pool *pool;
} sl_batch;

static inline sightline_asker sl_batch_asker(const sl_batch *batch, size_t index)
{
    return batch->askers ? batch->askers[index]
                         : (sightline_asker){batch->handles[index], INFINITY, 0};
}

/* Returns whether every asker is an actor of the last frame, and has a valid range. */
bool sl_batch_is_valid(const sl_batch *batch, const sl_actors *actors);

/* Runs sl_query_list_pairs for each asker of a valid batch. Its results start at its index times
 * `capacity`. */
void sl_batch_list_pairs(const sl_batch *batch, const sl_query *query, sl_direction direction,
                         sightline_actor *results, size_t capacity);

#endif
