/* Finds the targets of one asker, at any range. nearest_group.h is a faster way to the same results
 * for many askers. */
#ifndef SL_QUERY_NEAREST_H
#define SL_QUERY_NEAREST_H

#include "query/target_search.h"

/* Runs a new search to its end, and finishes it. */
void sl_find_nearest(const sl_target_query *targets, sl_target_search *search);

#endif
