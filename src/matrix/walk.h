/* What the matrix hands to either of its two stores. */
#ifndef SL_MATRIX_WALK_H
#define SL_MATRIX_WALK_H

#include "matrix/pair_batch.h"
#include "matrix/pair_deltas.h"
#include "matrix/schedule.h"

/* This is the context of one step's walk. It owns nothing. */
typedef struct sl_walk {
    const sightline_pair_options *options;
    const sl_scene *scene;
    sl_dispatcher *dispatcher;
    sl_schedule *schedule;
    sl_pair_deltas *deltas;
    bool advance; /* This is false in a refresh. */
} sl_walk;

/* A visitor of an actor's visible pairs gets each answer with that actor as a, and `other` as b. */
typedef void sl_pair_visitor(void *context, uint32_t other, uint32_t answer);

/* Reports that the pair of these two slots became visible or hidden. */
static inline sightline_status sl_walk_add_delta(const sl_walk *walk, uint32_t worker,
                                                 uint32_t earlier, uint32_t later, bool shown)
{
    const uint32_t *spawn_index = walk->scene->actors->spawn_index;
    return sl_pair_deltas_add(walk->deltas, worker, spawn_index[later], spawn_index[earlier],
                              shown);
}

#endif
