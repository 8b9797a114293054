/* Checks sight deltas against their definition: the net change of sightline_pair_sees for each
 * actor that the reference has as a watcher. pair_history.h holds those answers to the reference.
 */
#ifndef TESTS_SUPPORT_SIGHT_HISTORY_H
#define TESTS_SUPPORT_SIGHT_HISTORY_H

#include "support/compare.h"

/* Both members are spawn indices. */
typedef struct sighting {
    size_t watcher, target;
} sighting;

/* A list is ordered by watcher, and then by target. */
typedef struct sighting_list {
    sighting *items;
    size_t count;
} sighting_list;

/* A history starts as all zero. */
typedef struct sight_history {
    sighting_list present, gained, lost;
} sight_history;

/* Records what the watchers of one world see. Call it once after each step and refresh. */
void sight_history_update(sight_history *history, comparison ctx);

/* Checks a world's sight deltas, and the slices of every actor that it has ever had. */
void compare_sight(const sight_history *history, comparison ctx);

void sight_history_free(sight_history *history);

#endif
