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

/* Makes the actor's draft from the catch, whose entries it spoils. */
sightline_status sl_desk_draft(sl_desk *desk, uint32_t seat, bool juniors);

/* Neighbours in place are far apart in memory, so what an actor needs is asked for in two early
 * steps. */
enum { SL_DESK_LOOK_AHEAD = 3 };

SL_PREFETCHER sl_desk_prefetch_heads(const sl_desk *desk, const sl_pair_spot *next)
{
    SL_PREFETCH(&desk->scene->footprints[sl_who_slot(next->who)]);
    SL_PREFETCH(&desk->matrix->sparse.drafts[next->seat]);
}

SL_PREFETCHER sl_desk_prefetch_words(const sl_desk *desk, const sl_pair_spot *next)
{
    const sl_footprint *footprint = &desk->scene->footprints[sl_who_slot(next->who)];
    sl_prefetch_words(footprint->words, footprint->side);
}

#endif
