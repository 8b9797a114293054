/* Finds the pair and sight deltas from what has changed, for a matrix that stores no pairs. Without
 * callbacks, an answer in range of sight is a bit of a footprint. So a step searches the spatial
 * index around each changed actor, and tests each pair that it finds in the last frame and in the
 * next.
 *
 * The index must track changes, and the footprints' store must keep the previous ones. The caller
 * must have called sl_spatial_flag_change for every actor whose footprint has changed, and for
 * every actor that other teams now see if that matters to its pairs. */
#ifndef SL_MATRIX_PAIR_CHANGES_H
#define SL_MATRIX_PAIR_CHANGES_H

#include "matrix/pair_deltas.h"

typedef struct sl_pair_search {
    const sightline_pair_options *options;
    /* If `last` is NULL, there were no pairs, and every actor counts as changed. */
    const sl_scene *last;
    const sl_scene *next;
    /* If `deltas` is NULL, the pairs are only summed, and `last` must be NULL too. */
    sl_pair_deltas *deltas;
    uint64_t expected; /* This estimates the changed actors, and only sizes the jobs. */
    uint32_t watchers; /* Neither frame has more watchers than this. */
} sl_pair_search;

/* Returns whether a matrix with these options needs no store. That is so unless an answer is
 * costly: it comes from a callback, or needs a ray over the terrain. */
bool sl_pairs_need_no_store(const sightline_pair_options *options, bool has_callbacks,
                            const sl_scene *scene);

/* Adds the changes to the search's `deltas`, and sets `*totals` to the sums' change. A search that
 * has `deltas` sums only `in_range`. */
sightline_status sl_pair_changes_find(const sl_pair_search *search, sl_dispatcher *dispatcher,
                                      sl_pair_totals *totals);

#endif
