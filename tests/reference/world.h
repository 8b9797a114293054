/* The reference: the rules of docs/rules.md, computed in the slow and obvious way. Each frame is
 * computed from scratch, from the scene and from what the teams remember of the frame before. To
 * use it, give commands to `scene`, call ref_step, and read `now`. The deltas are the differences
 * between `before` and `now`. A world owns all of its memory. */
#ifndef TESTS_REFERENCE_WORLD_H
#define TESTS_REFERENCE_WORLD_H

#include <sightline/pairs.h>
#include <sightline/teams.h>

#include "reference/coverage.h"

/* What one team knows of one actor. */
typedef struct ref_knowledge {
    bool in_sight, visible, contact;
    /* These are the first frames in which no reveal, and no hide delay, keeps the actor visible. */
    uint64_t revealed_until, delayed_until;
    sightline_override override;
    bool death_watched; /* The actor is removed, and did not get away first. */
} ref_knowledge;

typedef struct ref_ghost {
    size_t actor;
    uint64_t frame;                  /* The team last saw the actor in this frame. */
    sightline_actor_options options; /* The actor had these options in that frame. */
} ref_ghost;

typedef struct ref_ghosts {
    ref_ghost *items;
    size_t count;
} ref_ghosts;

/* What one team knows in one frame. */
typedef struct ref_team {
    bool *visible, *explored; /* Each has one entry for each cell, row by row. */
    /* These cells would be explored if no order had named a rectangle or given a map. */
    bool *explored_without_edits;
    bool explored_all, explored_forgotten; /* This was the last reset of the explored cells. */
    ref_knowledge *actors;
    ref_ghosts ghosts, ghosts_added, ghosts_dropped;
} ref_team;

/* The result of a step or a refresh. It has its own copy of the scene. */
typedef struct ref_frame {
    ref_scene scene;
    ref_coverage *coverage;
    ref_team *teams;
} ref_frame;

typedef struct ref_world {
    ref_scene scene;
    ref_frame now, before;
} ref_world;

/* The arguments are those of ref_scene_create. */
ref_world *ref_world_create(const sightline_world_options *rules, const sightline_map_options *map);
void ref_world_destroy(ref_world *world);
void ref_step(ref_world *world);
void ref_refresh(ref_world *world);

/* These two also accept an actor that was spawned after the frame. */
bool ref_alive(const ref_frame *frame, size_t actor);
ref_knowledge ref_knows(const ref_frame *frame, uint32_t team, size_t actor);

/* Enemies are two different teams, neither of them none, that do not each share with the other. */
bool ref_are_enemies(const ref_scene *scene, uint32_t team, uint32_t other);

/* Returns why an actor was shown or hidden. Its `visible` must differ between `before` and `now`.
 */
sightline_reason ref_reason(const ref_world *world, uint32_t team, size_t actor);

/* These two return the exact answers that the matrix must give at response 1: whether a sees b, and
 * whether either sees the other. Both are false for a pair that does not exist in the frame, or
 * that the option `who` leaves out. */
bool ref_pair_sees(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                   size_t b);
bool ref_pair_visible(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                      size_t b);

/* Returns whether the option `who` keeps a pair of living actors. */
bool ref_pair_is_kept(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                      size_t b);

/* These two return whether a has b in range, and whether a would see b without terrain, blockers
 * and cones. The second gives the directions that `line_of_sight` receives. */
bool ref_pair_in_range(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                       size_t b);
bool ref_pair_unobstructed(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                           size_t b);

#endif
