/* The visibility matrix stores, for pairs of actors, whether they see each other. Each step's walk
 * phase refreshes a slice of the pairs.
 *
 * This header is the matrix's part in a step. matrix/setup.h creates a matrix, matrix/lookup.h
 * reads it, and matrix/serialize.h saves it. The world owns the matrix, and the matrix owns its
 * pairs and deltas. */
#ifndef SL_MATRIX_MATRIX_H
#define SL_MATRIX_MATRIX_H

#include "jobs/parallel_for.h"
#include "matrix/scene.h"

#include <sightline/pairs.h>

typedef struct sl_matrix sl_matrix;

void sl_matrix_destroy(sl_matrix *matrix);

/* Returns whether the walk reads the scene's `seen`, and so must run after the merge phase. */
bool sl_matrix_needs_fog(const sl_matrix *matrix);

/* Returns whether the walk runs callbacks that the game has not allowed to overlap its own code.
 * sightline_world_begin must then finish the walk before it returns. */
bool sl_matrix_forbids_overlap(const sl_matrix *matrix);

/* Returns SIGHTLINE_ERROR_STATE for a loaded matrix that had callbacks, until the game sets them
 * again. */
sightline_status sl_matrix_require_callbacks(const sl_matrix *matrix);

/* Returns the most actors that a world with this matrix may have. */
uint32_t sl_matrix_actor_limit(const sl_matrix *matrix);

/* Runs the walk phase, which does all of the matrix's work that can fail. In a refresh, `advance`
 * is false, and the walk only drops the pairs of removed actors. sl_matrix_publish or
 * sl_matrix_roll_back must follow. Until then, other threads may still read the last frame's
 * deltas, hash and count of checked pairs. */
sightline_status sl_matrix_walk(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene,
                                bool advance);

/* Makes the walk's results visible, and cannot fail. The step calls it with the scene of the walk,
 * before it publishes the actors. */
void sl_matrix_publish(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene);

/* Restores the last frame after a failed step. The walk may have finished, failed or not started.
 */
void sl_matrix_roll_back(sl_matrix *matrix);

/* These two functions describe the last frame. */
uint64_t sl_matrix_hash(const sl_matrix *matrix);
uint64_t sl_matrix_pairs_checked(const sl_matrix *matrix);

/* Returns a description of the first inconsistency in the stored pairs, or NULL if there is none.
 */
const char *sl_matrix_check(const sl_matrix *matrix, const sl_scene *scene);

#endif
