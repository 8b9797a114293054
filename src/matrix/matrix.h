/* The visibility matrix tells, for pairs of actors, whether they see each other. Where answers are
 * cheap, it stores none, and each step's walk phase finds the pairs that changed (pair_changes.h).
 * Otherwise it stores them, and the walk refreshes a slice (schedule.h).
 *
 * This header creates a matrix, and has its part in a step. matrix/lookup.h reads it, and
 * matrix/serialize.h saves it. The world owns the matrix, which owns its pairs and deltas. */
#ifndef SL_MATRIX_MATRIX_H
#define SL_MATRIX_MATRIX_H

#include "jobs/parallel_for.h"
#include "matrix/scene.h"

#include <sightline/pairs.h>

typedef struct sl_matrix sl_matrix;

/* Creates an empty matrix. Its first walk treats every actor as new. */
sightline_status sl_matrix_create(sl_memory *memory, const sightline_pair_options *options,
                                  const sl_scene *scene, sl_matrix **created);
void sl_matrix_destroy(sl_matrix *matrix);

const sightline_pair_options *sl_matrix_options(const sl_matrix *matrix);

/* Returns whether the matrix finds its deltas from what changed, or will do so. The world must then
 * prepare the index and the footprints as pair_changes.h says. */
bool sl_matrix_follows_changes(const sl_matrix *matrix);

/* Returns whether answers come from a store, and so may be stale or differ from the rules. */
bool sl_matrix_is_stored(const sl_matrix *matrix);

/* Returns whether the game's own raycast decides the pairs, even if a load has not set it yet. */
bool sl_matrix_has_line_of_sight(const sl_matrix *matrix);

/* The world calls these two only between steps. */
sightline_status sl_matrix_set_pace(sl_matrix *matrix, uint32_t response, uint64_t budget);
sightline_status sl_matrix_set_callbacks(sl_matrix *matrix, sightline_pair_callback *line_of_sight,
                                         sightline_pair_callback *refresh_records, void *context);

/* Returns whether the walk runs callbacks that the game has not allowed to overlap its own code.
 * sightline_world_begin must then finish the walk before it returns. */
bool sl_matrix_forbids_overlap(const sl_matrix *matrix);

/* Returns SIGHTLINE_ERROR_STATE for a loaded matrix that had callbacks, until the game sets them
 * again. */
sightline_status sl_matrix_require_callbacks(const sl_matrix *matrix);

/* Returns the most actors that a world with this matrix may have. */
uint32_t sl_matrix_actor_limit(const sl_matrix *matrix);

/* Returns the bytes that the matrix takes for each slot, even one that is in no pair. */
size_t sl_matrix_bytes_per_slot(const sl_matrix *matrix);

/* Frees the part of the budget that the matrix reserves for the commands and actor deltas of
 * removals. The host's thread may call it while a step runs. */
void sl_matrix_expect_removals(sl_matrix *matrix);

/* Runs the walk phase, which does all of the matrix's work that can fail. It must be the step's
 * last phase that allocates, and the fog must have been merged. `scene` is the next frame. In a
 * refresh, `advance` is false, and a stored matrix only drops the pairs of removed actors.
 * sl_matrix_publish or sl_matrix_roll_back must follow. Until then, other threads may still read
 * the last frame's deltas, hash and count of checked pairs. */
sightline_status sl_matrix_walk(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *last,
                                const sl_scene *scene, uint64_t changed_actors, bool advance);

/* Makes the walk's results visible, and cannot fail. The step calls it with the arguments of the
 * walk, before it publishes the actors. */
void sl_matrix_publish(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene,
                       bool advance);

/* Restores the last frame after a failed step, whether the walk finished, failed or never ran. */
void sl_matrix_roll_back(sl_matrix *matrix);

/* These two functions describe the last frame. */
uint64_t sl_matrix_hash(const sl_matrix *matrix);
uint64_t sl_matrix_pairs_checked(const sl_matrix *matrix);

/* Describes the first inconsistency in the stored pairs, or returns NULL if there is none. */
const char *sl_matrix_check(const sl_matrix *matrix, const sl_scene *scene);

#endif
