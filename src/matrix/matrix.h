/* The visibility matrix: the pair store and its walk. */
#ifndef SL_MATRIX_MATRIX_H
#define SL_MATRIX_MATRIX_H

#include "fov/fov.h"
#include "jobs/parallel_for.h"
#include "spatial/spatial_grid.h"

#include <sightline/pairs.h>

typedef struct sl_matrix sl_matrix;

/* A frame as the matrix reads it: the one being made during a step, else the last one. */
typedef struct sl_scene {
    const sl_actors *actors;
    const sl_actor_state *states; /* actors->next during a step, else actors->now */
    const sl_spatial_grid *places;
    const sl_footprint *footprints; /* of sense 0, by slot */
    const sl_fov_params *fov;       /* of sense 0 */
    const uint64_t *seen;           /* team_words for each slot: the teams that see that actor */
    uint32_t teams, team_words;
    int32_t widest;       /* no footprint has a larger radius */
    uint64_t frame;       /* a refresh keeps the last number */
    const sl_edit *edits; /* those of this step that changed a cell, blockers included */
    size_t edit_count;
} sl_scene;

void sl_matrix_destroy(sl_matrix *matrix);

/* Whether the walk reads `seen`, and so must wait for the fog. */
bool sl_matrix_needs_fog(const sl_matrix *matrix);

/* Whether the walk calls the user, who has not allowed that while the host runs. */
bool sl_matrix_blocks_host(const sl_matrix *matrix);

/* The most actors that it can take. */
uint32_t sl_matrix_actor_limit(const sl_matrix *matrix);

/* Does all that can fail. A refresh, which does not `advance`, only ends the pairs of removed
 * actors. It is followed by one of the two calls below, and until then the last frame's deltas,
 * hash and count of checks stay readable from other threads. */
sightline_status sl_matrix_walk(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene,
                                bool advance);

/* Cannot fail. It is called before the actors are published, with the scene of the walk. */
void sl_matrix_publish(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene);

/* Returns to the last frame. It is also called if the walk failed, or never began. */
void sl_matrix_roll_back(sl_matrix *matrix);

/* Of the last frame. */
uint64_t sl_matrix_hash(const sl_matrix *matrix);
uint64_t sl_matrix_pairs_checked(const sl_matrix *matrix);

/* NULL, or what is inconsistent in the store. */
const char *sl_matrix_check(const sl_matrix *matrix, const sl_scene *scene);

#endif
