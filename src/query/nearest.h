/* The search for the k nearest actors that pass a query's filter. The caller owns the results. */
#ifndef SL_QUERY_NEAREST_H
#define SL_QUERY_NEAREST_H

#include "query/query.h"

/* Writes up to `k` targets for the actor in `slot`, nearest first, and returns their number. Of two
 * targets at the same distance, the one that was spawned earlier comes first. With
 * SIGHTLINE_EYES_OWN, the query must have a matrix. */
size_t sl_query_nearest(const sl_query *query, uint32_t slot, sightline_eyes eyes,
                        sightline_target *targets, size_t k);

#endif
