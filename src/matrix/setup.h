/* Creates a matrix and changes its settings. The world calls these functions between steps. */
#ifndef SL_MATRIX_SETUP_H
#define SL_MATRIX_SETUP_H

#include "matrix/matrix.h"

/* Creates an empty matrix, which the caller frees with sl_matrix_destroy. The next walk treats
 * every actor as new. */
sightline_status sl_matrix_create(sl_memory *memory, const sightline_pair_options *options,
                                  sl_matrix **created);

const sightline_pair_options *sl_matrix_options(const sl_matrix *matrix);
sightline_status sl_matrix_set_pace(sl_matrix *matrix, uint32_t response, uint64_t budget);
sightline_status sl_matrix_set_callbacks(sl_matrix *matrix, sightline_pair_callback *line_of_sight,
                                         sightline_pair_callback *refresh_records, void *context);

#endif
