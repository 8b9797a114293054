/* Everything that commands set, and the commands. They change the scene at once and take only
 * valid input. Actors and sources are numbered from 0 as they come, and no number is used twice. */
#ifndef TESTS_REFERENCE_SCENE_H
#define TESTS_REFERENCE_SCENE_H

#include <sightline/actors.h>
#include <sightline/world.h>

#include "reference/sight.h"

#define REF_NO_ACTOR SIZE_MAX
#define REF_FOREVER UINT64_MAX

typedef struct ref_actor {
    sightline_actor_options is; /* read position, cell and the reaches; (-1, -1) is off the map */
    bool alive;
} ref_actor;

typedef struct ref_source {
    sightline_source_options is; /* read cell and the reaches */
    size_t leader;               /* or REF_NO_ACTOR */
    uint64_t last_frame;         /* or REF_FOREVER */
    bool removed;
} ref_source;

typedef struct ref_reveal {
    size_t actor;
    uint32_t team;
    uint64_t last_frame;
} ref_reveal;

typedef enum ref_exploring { REF_KEEP_EXPLORED, REF_EXPLORE_ALL, REF_FORGET } ref_exploring;

/* Set these directly. */
typedef struct ref_switches {
    bool shares_with[SIGHTLINE_MAX_TEAMS];
    bool reveal_all;
    ref_exploring exploring; /* for one frame */
} ref_switches;

typedef struct ref_scene {
    sightline_world_options rules;
    uint64_t frame;
    ref_grid grid;
    ref_switches *teams;
    ref_actor *actors;
    ref_source *sources;
    ref_reveal *reveals;
    size_t actor_count, source_count, reveal_count;
} ref_scene;

/* `map` gives the size and the terrain; if it is NULL, `rules` gives the size of a flat grid. */
ref_scene ref_scene_create(const sightline_world_options *rules, const sightline_map_options *map);

/* A copy that takes no commands. */
ref_scene ref_scene_copy(const ref_scene *scene);
void ref_scene_destroy(ref_scene *scene);

size_t ref_spawn(ref_scene *scene, const sightline_actor_options *options);
void ref_set(ref_scene *scene, size_t actor, const sightline_actor_options *options,
             uint32_t fields);
void ref_move(ref_scene *scene, size_t actor, sightline_point position);
void ref_remove(ref_scene *scene, size_t actor);
void ref_reveal_actor(ref_scene *scene, size_t actor, uint32_t team, uint32_t frames);

/* `leader` stands for `options->follow`. */
size_t ref_add_source(ref_scene *scene, const sightline_source_options *options, size_t leader);
void ref_remove_source(ref_scene *scene, size_t source);

typedef enum ref_edit { REF_WALL, REF_CLEAR, REF_HEIGHT, REF_BRUSH } ref_edit;

/* `value` is the wall's top, the height or the region. */
void ref_edit_terrain(ref_scene *scene, ref_edit edit, sightline_rect rect, uint32_t value);

/* (-1, -1) off the map. */
sightline_cell ref_cell_of(const ref_scene *scene, sightline_point position);
int32_t ref_reach_of(const ref_scene *scene, double radius);
bool ref_source_alive(const ref_scene *scene, size_t source);

/* The cells that an actor covers: none if it is off the map. */
sightline_rect ref_body(const ref_scene *scene, const sightline_actor_options *actor);

#endif
