/* This module holds what a client draws: a table of units, ghosts and radar contacts, and a fog
 * texture. It follows only the view's changes, and never reads the view's whole lists. So an
 * ordinary update, a reconnection and a restore all take the same code. */
#ifndef EXAMPLE_SCENE_H
#define EXAMPLE_SCENE_H

#include <sightline/view.h>

#include "protocol.h"

/* The kinds are in the order of drawing. */
typedef enum entity_kind { ENTITY_CONTACT, ENTITY_GHOST, ENTITY_UNIT, ENTITY_KINDS } entity_kind;

/* A contact has only a wire id and a position. A ghost also has a team and a type. */
typedef struct scene_entity {
    entity_kind kind;
    uint32_t type;
    unit_state state;
} scene_entity;

typedef struct client_scene {
    sightline_view *view;
    uint32_t team;
    scene_entity entities[ENTITY_KINDS * UNIT_COUNT];
    size_t entity_count;
    uint8_t fog[MAP_SIZE * MAP_SIZE];
} client_scene;

void scene_create(client_scene *scene, uint32_t team);
void scene_destroy(client_scene *scene);

/* Applies an update, which may be untrusted, and prints its summary. If the view refuses the
 * packet, the call returns that status and changes nothing. */
sightline_status scene_apply(client_scene *scene, const update_message *update);

/* Prints the map as text, and then a line for each entity. */
void scene_draw(const client_scene *scene);

#endif
