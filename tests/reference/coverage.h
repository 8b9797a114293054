/* The reference for "Senses and sources" in docs/rules.md: which cells each sense covers for each
 * team. Coverage is computed from scratch for each frame, and owns its arrays. */
#ifndef TESTS_REFERENCE_COVERAGE_H
#define TESTS_REFERENCE_COVERAGE_H

#include "reference/scene.h"

typedef struct ref_coverage {
    /* A sense whose coarseness is 0 borrows the cells of the scene's grid. */
    ref_grid grids[SIGHTLINE_MAX_SENSES];
    /* Each array has one entry for each cell of the sense's grid. NULL means that none is covered.
     */
    bool *cells[SIGHTLINE_MAX_TEAMS][SIGHTLINE_MAX_SENSES];
    ref_footprint *footprints; /* These are the actors' footprints of sense 0. */
} ref_coverage;

/* This also counts the blocking actors into the scene's grid, so the scene must be a fresh copy. */
ref_coverage *ref_coverage_create(ref_scene *scene);
void ref_coverage_destroy(ref_coverage *coverage, const ref_scene *scene);

/* `cell` is a cell of the world's grid, also for a coarse sense. */
bool ref_covers(const ref_coverage *coverage, const ref_scene *scene, uint32_t sense, uint32_t team,
                sightline_cell cell);

/* Returns whether team `from` is team `to` or shares with it. `from` may be SIGHTLINE_TEAM_NONE. */
bool ref_gives_sight(const ref_scene *scene, uint32_t from, uint32_t to);

/* Returns the actor as a viewer of sense 0. */
ref_viewer ref_actor_viewer(const ref_scene *scene, size_t actor);

/* Converts a viewer to the model and the grid of a sense. A flying viewer keeps the model `range`.
 */
ref_viewer ref_viewer_for_sense(ref_viewer viewer, bool flying, const sightline_sense *sense);

#endif
