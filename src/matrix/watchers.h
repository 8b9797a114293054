/* Keeps the number and the hash of a matrix's watchers, and finds each one's slices of the sight
 * deltas. A world that has no watchers allocates nothing here.
 *
 * A step calls sl_watchers_begin, and ends with sl_watchers_publish or sl_watchers_roll_back. Until
 * then, other threads may still call sl_watchers_slices and read `now`. */
#ifndef SL_MATRIX_WATCHERS_H
#define SL_MATRIX_WATCHERS_H

#include "jobs/parallel_for.h"
#include "matrix/scene.h"

#include <sightline/pairs.h>

/* These are the indices of one watcher's deltas in the two lists. A range is never cleared. It is
 * current only if the delta at its start belongs to the watcher. */
typedef struct sl_watcher_ranges {
    sl_range gained, lost;
} sl_watcher_ranges;

typedef struct sl_watcher_totals {
    uint32_t count;
    uint64_t hash; /* This is a sum with a term for each watcher. */
} sl_watcher_totals;

/* A zeroed struct with `memory` set has not counted the watchers yet. */
typedef struct sl_watchers {
    sl_memory *memory;
    bool counted;
    sl_watcher_totals now, next;
    sl_watcher_ranges *ranges;      /* The array is indexed by slot, and covers every watcher. */
    sl_watcher_ranges *replacement; /* This array replaces `ranges` if it is not NULL. */
} sl_watchers;

/* Returns whether the running step can have sight deltas. */
static inline bool sl_watchers_any(const sl_watchers *watchers)
{
    return watchers->now.count > 0 || watchers->next.count > 0;
}

void sl_watchers_destroy(sl_watchers *watchers);

/* Finds `next` for the scene of the running step, and makes room for the ranges. */
sightline_status sl_watchers_begin(sl_watchers *watchers, const sl_scene *scene);

/* Makes `next` the last frame, whose sight deltas are `deltas`. It cannot fail. */
void sl_watchers_publish(sl_watchers *watchers, sl_dispatcher *dispatcher,
                         sightline_sight_deltas deltas);

/* Forgets the running step, which need not have begun. */
void sl_watchers_roll_back(sl_watchers *watchers);

/* Returns the part of the last frame's `deltas` that has this watcher. Any handle may be given. */
sightline_sight_deltas sl_watchers_slices(const sl_watchers *watchers,
                                          sightline_sight_deltas deltas, sightline_actor watcher);

/* Returns whether `now` agrees with the scene of the last frame. */
bool sl_watchers_check(const sl_watchers *watchers, const sl_scene *scene);

#endif
