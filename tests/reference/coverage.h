/* Which cells each sense covers for each team, drawn from nothing. */
#ifndef TESTS_REFERENCE_COVERAGE_H
#define TESTS_REFERENCE_COVERAGE_H

#include "reference/scene.h"

typedef struct ref_coverage {
    ref_grid grids[SIGHTLINE_MAX_SENSES];
    bool *cells[SIGHTLINE_MAX_TEAMS][SIGHTLINE_MAX_SENSES]; /* on the sense's grid; NULL is none */
    ref_footprint *footprints;                              /* of sense 0, for each actor */
} ref_coverage;

/* Also counts the blockers of each cell into the scene, which must be a fresh copy. */
ref_coverage *ref_coverage_create(ref_scene *scene);
void ref_coverage_destroy(ref_coverage *coverage, const ref_scene *scene);

bool ref_covers(const ref_coverage *coverage, const ref_scene *scene, uint32_t sense, uint32_t team,
                sightline_cell cell);

/* Whether team `from`, which may be none, is team `to` or shares with it. */
bool ref_gives_sight(const ref_scene *scene, uint32_t from, uint32_t to);

/* The actor as a viewer of sense 0. */
ref_viewer ref_actor_viewer(const ref_scene *scene, size_t actor);

#endif
