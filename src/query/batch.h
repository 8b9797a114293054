/* Runs the same query for many actors in parallel. The caller owns every array in a batch. */
#ifndef SL_QUERY_BATCH_H
#define SL_QUERY_BATCH_H

#include "query/query.h"

typedef struct sl_query_batch {
    sl_query query;
    const sightline_actor *askers; /* Each handle names an actor of the last frame. */
    size_t asker_count;
    size_t capacity; /* The results of asker i start at index i * capacity. */
    size_t *counts;  /* Each asker gets its number of results here. */
    bool nearest;    /* The batch runs sl_query_nearest if set, and sl_query_list_pairs if not. */
    /* These two are the arguments for sl_query_list_pairs. */
    sl_direction direction;
    sightline_actor *actors;
    /* These two are the arguments for sl_query_nearest. */
    sightline_eyes eyes;
    sightline_target *targets;
} sl_query_batch;

/* Several threads may run batches on one pool at the same time. */
sightline_status sl_query_batch_run(sl_query_batch *batch, sightline_pool *pool);

#endif
