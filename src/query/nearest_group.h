/* Finds the targets of several askers of one team that stand in one bucket of the spatial index. It
 * gathers the enemies near them once, and then ranks those for all of them. */
#ifndef SL_QUERY_NEAREST_GROUP_H
#define SL_QUERY_NEAREST_GROUP_H

#include "query/batch.h"
#include "query/candidates.h"
#include "query/target_search.h"

/* This is a batch of searches for targets. An asker's results start at its index times k. */
typedef struct sl_target_batch {
    sl_batch batch;
    const sl_target_query *targets;
    sightline_target *results;
} sl_target_batch;

/* This is what a group needs to know of an asker. */
typedef struct SL_MAY_ALIAS sl_group_member {
    sightline_point position;
    sl_cell16 cell;
    int32_t reach;
    uint32_t slot;
    /* This is the asker's team until it is put in a group, and then its index in the batch. */
    union {
        uint32_t team, index;
    };
} sl_group_member;

/* Finds one asker's targets by itself. If they are fewer than k, a null handle follows them. */
void sl_find_nearest_alone(const sl_target_batch *batch, size_t index);

/* Does the same for up to SL_MAX_GROUP askers of that team, which stand in one bucket. The first
 * result of each must have a null handle. An asker with a long range continues alone if the group
 * finds too few targets nearby. */
void sl_find_nearest_for_group(const sl_target_batch *batch, uint32_t team,
                               const sl_group_member *const *members, uint32_t count);

#endif
