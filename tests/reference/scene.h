/* The reference's scene: all state that commands set, and the commands themselves. A command
 * changes the scene at once, and must be valid. Actors and sources are identified by their indices
 * in order of creation, and an index is never used again. A scene owns its arrays. */
#ifndef TESTS_REFERENCE_SCENE_H
#define TESTS_REFERENCE_SCENE_H

#include <sightline/actors.h>
#include <sightline/world.h>

#include "reference/sight.h"

#define REF_NO_ACTOR SIZE_MAX
#define REF_FOREVER UINT64_MAX

typedef struct ref_actor {
    /* `position`, `cell` and the two reaches are always valid, whichever units the command used.
     * `sight` and `inner_sight` are not kept. The cell is (-1, -1) off the map. */
    sightline_actor_options options;
    bool alive;
} ref_actor;

typedef struct ref_source {
    sightline_source_options options; /* `cell` and the two reaches are always valid. */
    size_t parent;       /* The source follows this actor, unless it is REF_NO_ACTOR. */
    uint64_t last_frame; /* This is REF_FOREVER for a source without a time limit. */
    bool removed;
} ref_source;

typedef enum ref_order_type {
    REF_ORDER_REVEAL, /* It holds `actor` through `last_frame`. */
    REF_ORDER_OVERRIDE,
    REF_ORDER_RESET_EXPLORED, /* With `on` every cell is explored, and otherwise none. */
    REF_ORDER_EXPLORE,
    REF_ORDER_DROP_GHOSTS,
    REF_ORDER_GIVE_MAP
} ref_order_type;

/* An order is a command that changes what a team knows. The next step or refresh applies the orders
 * one after another. */
typedef struct ref_order {
    ref_order_type type;
    uint32_t team, giver;
    size_t actor;
    uint64_t last_frame;
    sightline_override override;
    sightline_rect rect;
    bool on;
} ref_order;

/* The switches of one team. They have no command functions, so a test sets them directly. */
typedef struct ref_switches {
    bool shares_with[SIGHTLINE_MAX_TEAMS];
    bool reveal_all;
} ref_switches;

typedef struct ref_scene {
    sightline_world_options rules;
    uint64_t frame;
    ref_grid grid;
    ref_switches *teams;
    ref_actor *actors;
    ref_source *sources;
    ref_order *orders;
    size_t actor_count, source_count, order_count;
} ref_scene;

/* `map` gives the size and the terrain. If it is NULL, `rules` gives the size of a flat grid. */
ref_scene ref_scene_create(const sightline_world_options *rules, const sightline_map_options *map);

/* Returns a deep copy. Its arrays cannot grow, so it must not be given commands. */
ref_scene ref_scene_copy(const ref_scene *scene);
void ref_scene_destroy(ref_scene *scene);

/* Returns the new actor's index. */
size_t ref_spawn(ref_scene *scene, const sightline_actor_options *options);
void ref_set(ref_scene *scene, size_t actor, const sightline_actor_options *options,
             uint32_t fields);
void ref_move(ref_scene *scene, size_t actor, sightline_point position);
void ref_remove(ref_scene *scene, size_t actor);
void ref_reveal_actor(ref_scene *scene, size_t actor, uint32_t team, uint32_t frames);
void ref_give_order(ref_scene *scene, ref_order order);

/* Starts or stops all sharing among the teams. */
void ref_ally(ref_scene *scene, const uint32_t *teams, size_t count, bool on);

/* Returns the new source's index. `parent` is used in place of `options->follow`. */
size_t ref_add_source(ref_scene *scene, const sightline_source_options *options, size_t parent);
void ref_set_source(ref_scene *scene, size_t source, const sightline_source_options *options,
                    uint32_t fields);
void ref_remove_source(ref_scene *scene, size_t source);

typedef enum ref_edit { REF_WALL, REF_CLEAR, REF_HEIGHT, REF_BRUSH } ref_edit;

/* `value` is the wall's top, the height or the region of brush. */
void ref_edit_terrain(ref_scene *scene, ref_edit edit, sightline_rect rect, uint32_t value);

/* These two convert world units to cells. A position off the map gives (-1, -1). */
sightline_cell ref_cell_of(const ref_scene *scene, sightline_point position);
int32_t ref_reach_of(const ref_scene *scene, double radius);

bool ref_source_alive(const ref_scene *scene, size_t source);

/* Returns the cells that an actor covers. An actor off the map covers none. */
sightline_rect ref_body(const ref_scene *scene, const sightline_actor_options *actor);

#endif
