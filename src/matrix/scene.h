/* A scene is a read-only set of pointers to one frame of a world, for the matrix and the queries.
 * It owns nothing. It is valid until the world next starts or publishes a step. */
#ifndef SL_MATRIX_SCENE_H
#define SL_MATRIX_SCENE_H

#include "fog/teams/rules.h"
#include "platform/float_env.h"
#include "spatial/search.h"

#include <math.h>

typedef struct sl_scene {
    const sl_actors *actors;
    sl_actor_columns columns; /* These are the actors' `now` or `next`. */
    const sl_spatial_index *index;
    const sl_rules *rules;          /* The fog's rules have the senses and the sharing. */
    const sl_footprint *footprints; /* Each slot has its footprint. */
    /* Only a step's scene of the last frame has these two. The slots in the bitset `replaced` have
     * a new footprint, and their footprint of the last frame is in `previous`. */
    const uint64_t *replaced;
    const sl_footprint *previous;
    sightline_simd simd;
    const sl_fov_params *fov; /* Each sense has its parameters, and sight's come first. */
    /* In these two, each slot has `team_words` words: the teams that see its actor, and those to
     * which it is a contact. The second may be NULL. */
    const uint64_t *seen, *contact;
    uint32_t teams, team_words;
    int32_t widest;     /* No sight has a larger radius than this, in cells. */
    uint64_t frame;     /* A refresh keeps the number of the last frame. */
    size_t edit_count;  /* This many edits of the running step changed a cell, blockers included. */
    bool rules_changed; /* Any answer may differ from the last frame's. */
    bool sharing_changed;  /* Any two teams may have become allies or enemies in this step. */
    bool watchers_changed; /* Some actor has become a watcher in this step, or is no longer one. */
    const sl_float_env *host_env; /* The host's callbacks run in this environment. */
} sl_scene;

SL_INLINE sl_actor_state sl_scene_actor(const sl_scene *scene, uint32_t slot)
{
    return sl_actor_at(&scene->columns, slot);
}

static inline sightline_actor sl_scene_handle(const sl_scene *scene, uint32_t slot)
{
    return sl_actor_handle(scene->actors, &scene->columns, slot);
}

/* Returns an actor on the map as a viewer, in the cells of a grid of that coarseness. */
static inline sl_viewer sl_scene_viewer(const sl_scene *scene, uint32_t slot, uint32_t coarseness)
{
    return sl_viewer_of(&scene->columns, slot, &scene->actors->grid, coarseness);
}

static inline const sl_footprint *sl_scene_footprint(const sl_scene *scene, uint32_t slot)
{
    return &(scene->replaced && sl_bitset_has(scene->replaced, slot) ? scene->previous
                                                                     : scene->footprints)[slot];
}

static inline bool sl_scene_team_sees(const sl_scene *scene, uint32_t team, uint32_t slot)
{
    return team != SIGHTLINE_TEAM_NONE &&
           sl_bitset_has(&scene->seen[(size_t)slot * scene->team_words], team);
}

static inline double sl_distance(sightline_point a, sightline_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* Takes an actor's cell, reach and size. Returns a filter for the actors of some teams that may be
 * in its range or have it in theirs, by sight or by a sense that goes with sight. */
static inline sl_entry_filter sl_scene_filter_near(const sl_scene *scene, sl_cell16 cell,
                                                   int32_t reach, int32_t width, int32_t height,
                                                   sl_teams teams)
{
    int32_t slack = scene->rules->coarse_slack;
    return (sl_entry_filter){.teams = teams,
                             .excluded = SL_ENTRY_SOURCE | SL_ENTRY_PASSENGER | SL_ENTRY_DEPARTED,
                             .cell = cell,
                             .slack = {(int16_t)(width / 2 + slack), (int16_t)(height / 2 + slack)},
                             .reach = reach,
                             .mutual = true};
}

typedef void sl_slot_visitor(void *context, uint32_t slot);

#endif
