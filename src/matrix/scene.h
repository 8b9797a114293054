/* A scene is a read-only set of pointers to one frame of a world, for the matrix and the queries.
 * It owns nothing. It is valid until the world next starts or publishes a step. */
#ifndef SL_MATRIX_SCENE_H
#define SL_MATRIX_SCENE_H

#include "fog/teams/rules.h"
#include "footprints/viewer.h"
#include "platform/float_env.h"
#include "spatial/spatial_grid.h"

#include <math.h>

typedef struct sl_scene {
    const sl_actors *actors;
    const sl_actor_state *states; /* This is actors->next during a step, and actors->now outside. */
    const sl_spatial_grid *spatial_grid, *large_spatial_grid;
    const sl_rules *rules; /* The fog's rules have the senses, and say which teams are enemies. */
    const sl_footprint *footprints; /* Each slot has its footprint for the sense of sight. */
    const sl_fov_params *fov;       /* Each sense has its parameters, and sight's come first. */
    const uint64_t *seen; /* Each slot has `team_words` words: the teams that see its actor. */
    uint32_t teams, team_words;
    int32_t widest; /* No footprint has a larger radius than this, in cells. */
    uint64_t frame; /* A refresh keeps the number of the last frame. */
    /* These edits of the running step changed a cell. They include those made by blockers. */
    const sl_edit *edits;
    size_t edit_count;
    bool rules_changed;   /* Any answer may differ from the last frame's. */
    bool sharing_changed; /* Any two teams may have become allies or enemies in this step. */
    const sl_float_env *host_env; /* The host's callbacks run in this environment. */
} sl_scene;

static inline sl_actor_state sl_scene_actor(const sl_scene *scene, uint32_t slot)
{
    return scene->states[slot];
}

static inline sightline_actor sl_scene_handle(const sl_scene *scene, uint32_t slot)
{
    return sl_actor_handle(scene->actors, scene->states, slot);
}

/* Returns an actor on the map as a viewer, in the cells of a grid of that coarseness. */
static inline sl_viewer sl_scene_viewer(const sl_scene *scene, uint32_t slot, uint32_t coarseness)
{
    return sl_viewer_of(scene->states, slot, &scene->actors->grid, coarseness);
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

typedef void sl_slot_visitor(void *context, uint32_t slot);

/* Visits every actor on the map that may have this actor in range, or be in its range, by sight or
 * by a sense that goes with sight. It may visit others too, the actor itself among them. It visits
 * each once, in no fixed order. The actor must be on the map. */
void sl_scene_visit_near(const sl_scene *scene, uint32_t slot, sl_slot_visitor *visit,
                         void *context);

#endif
