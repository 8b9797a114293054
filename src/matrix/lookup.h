/* Reading the last frame's matrix. Any number of threads may do so at once. */
#ifndef SL_MATRIX_LOOKUP_H
#define SL_MATRIX_LOOKUP_H

#include "matrix/matrix.h"

sightline_pair_deltas sl_matrix_deltas(const sl_matrix *matrix);
sightline_pair_stats sl_matrix_stats(const sl_matrix *matrix);

/* `a` and `b` are the slots of living actors, and may be the same. */
sightline_pair sl_matrix_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                              uint32_t b);
sightline_pair sl_matrix_test_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                                   uint32_t b, uint32_t worker);

typedef enum sl_direction { SL_SEES = 1, SL_IS_SEEN_BY = 2 } sl_direction;

/* Just the stored answer: the directions that hold from `a` to `b`, as bits. */
uint32_t sl_matrix_directions(const sl_matrix *matrix, uint32_t a, uint32_t b);

typedef void sl_slot_visitor(void *context, uint32_t slot);

/* Visits the others whom this actor sees or is seen by, in no particular order. */
void sl_matrix_visit(const sl_matrix *matrix, uint32_t slot, sl_direction direction,
                     sl_slot_visitor *visit, void *context);

#endif
