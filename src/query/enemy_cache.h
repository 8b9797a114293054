/* Tells a search for targets which parts of the spatial index hold no enemy that its team knows of.
 * That keeps the cost of a search without a range in proportion to the enemies that are seen.
 *
 * A summary is computed when a query first needs it, and is cached in the index until the next
 * step. Threads that compute the same summary at once store the same values. */
#ifndef SL_QUERY_ENEMY_CACHE_H
#define SL_QUERY_ENEMY_CACHE_H

#include "query/query.h"

/* Returns false only if the team has no target in that row of tiles. */
bool sl_row_may_have_target(const sl_query *query, uint32_t team, uint32_t row);

/* Returns a mask of the buckets in which the team may have a target. The tile's `contents` must not
 * be NULL. */
uint32_t sl_buckets_that_may_have_target(const sl_query *query, uint32_t team,
                                         const sl_spatial_tile *tile);

#endif
