/* The rules of docs/rules.md, computed the plain way: each frame from nothing but the scene and
 * what the teams remember. Give commands to `scene`, step, and compare `now` with `before`. */
#ifndef TESTS_REFERENCE_WORLD_H
#define TESTS_REFERENCE_WORLD_H

#include <sightline/pairs.h>
#include <sightline/teams.h>

#include "reference/coverage.h"

/* What one team knows of one actor. */
typedef struct ref_knowledge {
    bool in_sight; /* for a removed actor: whether it would be */
    bool visible, contact;
    uint64_t held_until; /* the first frame in which it is not held */
} ref_knowledge;

typedef struct ref_ghost {
    size_t actor;
    uint64_t frame;
    sightline_actor_options was;
} ref_ghost;

typedef struct ref_ghosts {
    ref_ghost *items;
    size_t count;
} ref_ghosts;

typedef struct ref_team {
    bool *visible, *explored; /* cells, row by row */
    ref_knowledge *actors;
    ref_ghosts ghosts, ghosts_added, ghosts_dropped;
} ref_team;

typedef struct ref_frame {
    ref_scene scene;
    ref_coverage *coverage;
    ref_team *teams;
} ref_frame;

typedef struct ref_world {
    ref_scene scene;
    ref_frame now, before;
} ref_world;

/* See ref_scene_create. */
ref_world *ref_world_create(const sightline_world_options *rules, const sightline_map_options *map);
void ref_world_destroy(ref_world *world);
void ref_step(ref_world *world);
void ref_refresh(ref_world *world);

/* These take any actor's number, also one that came after the frame. */
bool ref_alive(const ref_frame *frame, size_t actor);
ref_knowledge ref_knows(const ref_frame *frame, uint32_t team, size_t actor);

/* Why an actor whose `visible` changed between `before` and `now` was shown or hidden. */
sightline_reason ref_reason(const ref_world *world, uint32_t team, size_t actor);

/* The truth that the matrix approaches: whether a sees b, and whether either sees the other.
 * Both are false for a pair that does not exist in the frame, or that `who` leaves out. */
bool ref_pair_sees(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                   size_t b);
bool ref_pair_visible(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                      size_t b);

#endif
