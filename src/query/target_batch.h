/* Finds the targets of a whole batch of askers, by grouping those that stand near each other. */
#ifndef SL_QUERY_TARGET_BATCH_H
#define SL_QUERY_TARGET_BATCH_H

#include "query/nearest_group.h"

/* Finds the targets of each asker of a valid batch. The results that an asker does not use may be
 * overwritten. */
void sl_target_batch_run(const sl_target_batch *work);

#endif
