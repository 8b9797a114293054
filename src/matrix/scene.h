/* A scene is a read-only set of pointers to one frame of a world, for the matrix and the queries.
 * It owns nothing. It is valid until the world next starts or publishes a step. */
#ifndef SL_MATRIX_SCENE_H
#define SL_MATRIX_SCENE_H

#include "fov/fov.h"
#include "platform/float_env.h"
#include "spatial/spatial_grid.h"

#include <math.h>

typedef struct sl_scene {
    const sl_actors *actors;
    const sl_actor_state *states; /* This is actors->next during a step, and actors->now outside. */
    const sl_spatial_grid *spatial_grid;
    const sl_footprint *footprints; /* Each slot has its footprint for the sense of sight. */
    const sl_fov_params *fov;       /* These are the parameters of the sense of sight. */
    const uint64_t *seen; /* Each slot has `team_words` words: the teams that see its actor. */
    uint32_t teams, team_words;
    int32_t widest; /* No footprint has a larger radius than this, in cells. */
    uint64_t frame; /* A refresh keeps the number of the last frame. */
    /* These edits of the running step changed a cell. They include those made by blockers. */
    const sl_edit *edits;
    size_t edit_count;
    bool rules_changed;           /* Any answer may differ from the last frame's. */
    const sl_float_env *host_env; /* The host's callbacks run in this environment. */
} sl_scene;

static inline sl_actor_state sl_scene_actor(const sl_scene *scene, uint32_t slot)
{
    return scene->states[slot];
}

static inline bool sl_scene_team_sees(const sl_scene *scene, uint32_t team, uint32_t slot)
{
    return team != SIGHTLINE_TEAM_NONE &&
           sl_bitset_has(&scene->seen[(size_t)slot * scene->team_words], team);
}

static inline bool sl_are_enemies(uint32_t team, uint32_t other)
{
    return team != other && team != SIGHTLINE_TEAM_NONE && other != SIGHTLINE_TEAM_NONE;
}

static inline double sl_distance(sightline_point a, sightline_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

#endif
