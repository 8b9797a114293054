/* A corridor is a world of one row of cells, in which team 0's scout of sight 5 starts at x = 0 and
 * has wire id 1. The caller destroys its world. */
#ifndef TESTS_WIRE_CORRIDOR_H
#define TESTS_WIRE_CORRIDOR_H

#include "wire/packets.h"

enum { CORRIDOR_LENGTH = 40 };

typedef struct corridor {
    sightline_world *world;
    sightline_actor scout;
} corridor;

/* Returns the options that corridor_create needs, for a test to change. */
sightline_world_options corridor_options(void);

/* Creates the world and steps it once. */
corridor corridor_create(sightline_world_options options);

/* These two queue the spawn of an actor of team 1, whose type is 100 more than its id. Only a
 * building leaves a ghost. */
sightline_actor spawn_building(corridor scene, double x, uint64_t id);
sightline_actor spawn_unit(corridor scene, double x, uint64_t id);

/* These two move an actor, or the scout, and step the world. */
void move_and_step(corridor scene, sightline_actor actor, double x);
void walk_to(corridor scene, double x);

/* Returns team 0's wire id of a visible actor, or 0. */
uint64_t id_of(corridor scene, sightline_actor actor);

/* Returns the bits of the handle that team 0 has under the id, also as a ghost, or 0. */
uint64_t actor_of(corridor scene, uint64_t id);

#endif
