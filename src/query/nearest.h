/* Finds the targets of one asker, at any range. This is also the plain twin of nearest_group.h. */
#ifndef SL_QUERY_NEAREST_H
#define SL_QUERY_NEAREST_H

#include "query/target_search.h"

/* Runs a new search to its end, and finishes it. */
void sl_find_nearest(const sl_target_query *targets, sl_target_search *search);

/* Returns whether a part of the spatial index may have a target for a team. `teams` is the folded
 * set of the teams that it may target. */
SL_INLINE bool sl_may_have_target(const sl_query *query, const sl_spatial_summary *summary,
                                  uint32_t team, uint64_t teams)
{
    return ((summary->teams & teams) != 0) &
           (((summary->targeted_by & sl_bit(team)) != 0) | query->filter.unseen_too);
}

#endif
