/* Finding one actor's pairs among the spots, and their answers. */
#ifndef SL_MATRIX_SPARSE_DESK_H
#define SL_MATRIX_SPARSE_DESK_H

#include "matrix/store.h"

/* What one job works with. It must not move once it is open. */
typedef struct sl_desk {
    sl_matrix *matrix;
    const sl_scene *scene;
    sl_purse purse;
    sl_found found;
} sl_desk;

void sl_desk_open(sl_desk *desk, const sl_walk *walk);

/* Leaves the number of elders in range in the catch's `pairs`. */
sightline_status sl_desk_count(sl_desk *desk, const sl_pair_spot *own);

/* Leaves that too, and the row's entries in no order, and if asked those of the rows that list the
 * actor. `stepped` is as in a sieve. The game's callbacks are yet to be asked. */
sightline_status sl_desk_answer(sl_desk *desk, const sl_pair_spot *own, bool juniors,
                                uint32_t stepped);

/* Sorts the entries of the catch. They last until its next use. */
sl_fresh_row sl_desk_sort(sl_desk *desk);

/* Makes the actor's draft. `row` is followed by the kernels' slack. It spoils the catch, but for
 * its juniors. */
sightline_status sl_desk_draft(sl_desk *desk, const sl_pair_spot *own, sl_fresh_row row);

/* After that, replaces the list of the rows that list the actor. */
sightline_status sl_desk_relist(sl_desk *desk, const sl_pair_spot *own, sl_entries juniors);

/* Neighbours in place are far apart in memory, so what an actor needs is asked for in two early
 * steps. The work on others hides the wait. */
enum { SL_DESK_LOOK_AHEAD = 2 };

SL_PREFETCHER sl_desk_prefetch_heads(const sl_desk *desk, const sl_pair_spot *next, bool juniors)
{
    const sl_sparse *sparse = &desk->matrix->sparse;
    uint32_t slot = sl_who_slot(next->who);
    __builtin_prefetch(&desk->scene->footprints[slot]);
    __builtin_prefetch(&sparse->drafts[next->seat]);
    __builtin_prefetch(&sparse->owned.shelves[slot]);
    if (juniors) {
        __builtin_prefetch(&sparse->listed.shelves[slot]);
    }
}

SL_PREFETCHER sl_desk_prefetch_lists(const sl_desk *desk, const sl_pair_spot *next, bool juniors)
{
    uint32_t slot = sl_who_slot(next->who);
    sl_prefetch_words(desk->scene->footprints[slot].words, desk->scene->footprints[slot].side);
    sl_prefetch_shelf(&desk->matrix->sparse.owned, slot);
    if (juniors) {
        sl_prefetch_shelf(&desk->matrix->sparse.listed, slot);
    }
}

#endif
