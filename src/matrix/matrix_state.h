/* The definition of a matrix, for the files of this folder. */
#ifndef SL_MATRIX_MATRIX_STATE_H
#define SL_MATRIX_MATRIX_STATE_H

#include "matrix/dense_store.h"
#include "matrix/matrix.h"
#include "matrix/pair_changes.h"
#include "matrix/sparse_store.h"
#include "matrix/watchers.h"

struct sl_matrix {
    sl_memory *memory;
    sightline_pair_options options;
    bool has_line_of_sight; /* The callback is set, or must be set again after a load. */
    bool advanced;          /* The last frame came from a step, and not a refresh or a load. */
    sightline_pair_stats stats;
    sl_pair_deltas deltas;
    sl_watchers watchers;
    bool needs_no_store; /* sl_pairs_need_no_store holds. */
    /* The matrix uses the schedule and a store. If it needs none, that is so only from a load of
     * format 1 until the next step, whose deltas start from the saved pairs. */
    bool stored;
    /* These two serve a matrix that is not stored. It has no pairs until it has `started`. */
    bool started;
    sl_pair_totals change;
    sl_schedule schedule;
    /* Only one of the stores is in use, as the schedule's `dense` says. */
    sl_dense_store dense;
    sl_sparse_store sparse;
};

/* Sets `stats` for the last frame, in which `checked` pairs were checked. */
void sl_matrix_update_stats(sl_matrix *matrix, uint64_t frame, uint64_t checked);

/* Adds the deltas of the actors that the step removes, and of those that become watchers or stop
 * being so. The store must have walked its slice. */
sightline_status sl_matrix_report_unscheduled(const sl_matrix *matrix, const sl_walk *walk);

/* Visits the visible pairs of an actor that has a row. */
static inline void sl_matrix_visit_pairs(const sl_matrix *matrix, uint32_t slot,
                                         sl_pair_visitor *visit, void *context)
{
    SL_ASSERT(sl_schedule_has_row(&matrix->schedule, slot));
    if (matrix->schedule.dense) {
        sl_dense_visit(&matrix->dense, &matrix->schedule, slot, visit, context);
    } else {
        sl_sparse_visit(&matrix->sparse, slot, visit, context);
    }
}

#endif
