/* Reads the last frame's matrix. Any number of threads may do so at once. The matrix owns the
 * deltas and records that these functions return. */
#ifndef SL_MATRIX_LOOKUP_H
#define SL_MATRIX_LOOKUP_H

#include "matrix/matrix.h"

sightline_pair_deltas sl_matrix_deltas(const sl_matrix *matrix);
sightline_pair_stats sl_matrix_stats(const sl_matrix *matrix);

/* These return the sight deltas of all watchers, and of one. Any handle may be given. */
sightline_sight_deltas sl_matrix_sight_deltas(const sl_matrix *matrix);
sightline_sight_deltas sl_matrix_watcher_deltas(const sl_matrix *matrix, sightline_actor watcher);

/* Returns the pair. `a` and `b` are the slots of living actors, and may be the same. */
sightline_pair sl_matrix_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                              uint32_t b);
/* Computes the pair from the scene, and stores nothing. Any callback receives `worker`. */
sightline_pair sl_matrix_test_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                                   uint32_t b, uint32_t worker);

typedef enum sl_direction { SL_SEES = 1, SL_IS_SEEN_BY = 2 } sl_direction;

/* Returns the sl_direction bits of `a` with respect to `b`. */
uint32_t sl_matrix_directions(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                              uint32_t b);

/* Visits the other actors that this actor sees or is seen by, in no fixed order. The matrix
 * must be stored. */
void sl_matrix_visit(const sl_matrix *matrix, uint32_t slot, sl_direction direction,
                     sl_slot_visitor *visit, void *context);

#endif
