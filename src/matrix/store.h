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
    uint64_t all_stirred; /* as sl_row.stirred, for every row */
    uint64_t any_stirred; /* the greatest of them all */

    /* Of the step. */
    uint64_t stamp; /* the frame after the last one, also in a refresh */
    sl_slice slice;
    sl_arena arena;
};

/* What a step's jobs share. */
typedef struct sl_walk {
    sl_matrix *matrix;
    sl_crew *crew;
    const sl_scene *scene;
} sl_walk;

static inline void sl_stir(sl_matrix *matrix, uint32_t seat)
{
    matrix->schedule.rows[seat].stirred = matrix->stamp;
    matrix->any_stirred = matrix->stamp;
}

static inline void sl_stir_all(sl_matrix *matrix)
{
    matrix->all_stirred = matrix->stamp;
    matrix->any_stirred = matrix->stamp;
}

static inline bool sl_is_stirred(const sl_matrix *matrix, uint32_t seat, uint64_t since)
{
    return matrix->all_stirred > since || matrix->schedule.rows[seat].stirred > since;
}

/* Fills `stats` for the frame. */
void sl_matrix_sum_up(sl_matrix *matrix, uint64_t frame, uint64_t checked);

#endif
