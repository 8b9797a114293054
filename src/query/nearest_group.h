/* Finds the targets of several askers of one team that stand in one bucket of the spatial index. It
 * gathers the enemies near them once, and then ranks those for each asker. */
#ifndef SL_QUERY_NEAREST_GROUP_H
#define SL_QUERY_NEAREST_GROUP_H

#include "query/target_search.h"

enum { SL_MAX_GROUP = 64 };

/* Runs up to SL_MAX_GROUP new searches to their end, and finishes them. Their askers are on the
 * map, and have a team. An asker with a long range goes on alone if it finds too few targets
 * nearby. */
void sl_find_nearest_for_group(const sl_target_query *targets, sl_target_search *searches,
                               size_t count);

#endif
