/* The inside of a matrix. */
#ifndef SL_MATRIX_STORE_H
#define SL_MATRIX_STORE_H

#include "matrix/arena.h"
#include "matrix/dense/dense.h"
#include "matrix/judge.h"
#include "matrix/news.h"
#include "matrix/schedule.h"
#include "matrix/sparse/sparse.h"
#include "matrix/watch.h"

struct sl_matrix {
    sl_memory *memory;
    sightline_pair_options options;
    bool own_line_of_sight; /* options.line_of_sight is set, or is yet to be after a load */
    sightline_pair_stats stats;

    sl_roster roster;
    sl_schedule schedule;
    sl_news news;
    sl_dense dense;   /* with SIGHTLINE_PAIR_RANGE_ALL */
    sl_sparse sparse; /* otherwise */

    /* What lets the walk pass over unchanged pairs. It never alters a result, so it is neither
     * saved nor undone. */
    sl_watch watch;
    uint64_t any_stirred; /* the last frame in which any answer may have become wrong */

    /* Of the step. */
    uint64_t stamp; /* the frame after the last one, also in a refresh */
    sl_slice slice;
    sl_arena arena;
};

/* What a step's jobs share. */
typedef struct sl_walk {
    sl_matrix *matrix;
    sl_dispatcher *dispatcher;
    const sl_scene *scene;
} sl_walk;

static inline bool sl_is_relisted(const sl_matrix *matrix, uint32_t seat)
{
    return matrix->sparse.relisting ||
           (matrix->sparse.amending && sl_bitset_has(matrix->watch.changed, seat));
}

/* Fills `stats` for the frame. */
void sl_matrix_sum_up(sl_matrix *matrix, uint64_t frame, uint64_t checked);

#endif
