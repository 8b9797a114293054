/* This module is the game that the example server runs, and has no network code. Units patrol a map
 * with a wall until their player orders an attack. */
#ifndef EXAMPLE_GAME_H
#define EXAMPLE_GAME_H

#include <sightline/sightline.h>

#include "common.h"

typedef struct game_unit {
    sightline_actor actor;
    uint32_t team;
    unit_type type;
    int32_t health; /* A unit with a health of 0 is dead, and its actor is removed. */
    sightline_point position;
    double direction; /* The unit patrols along x, in the direction 1 or -1. */
    uint64_t target;  /* The unit attacks what its team knows by this wire id, unless it is 0. */
} game_unit;

typedef struct game {
    sightline_map *map;
    sightline_world *world;
    game_unit units[UNIT_COUNT]; /* A unit's index is its actor's `id`. */
    void *save;                  /* This is the last save, or NULL. */
    size_t save_size;
} game;

void game_start(game *match, uint32_t threads);
void game_destroy(game *match);

/* Lets every unit fire and move, and steps the world. */
void game_tick(game *match);

/* Orders one of the team's own units to attack an enemy that the team sees or has on radar. Both
 * wire ids may be untrusted. If the order is not valid, the call changes nothing and returns
 * false. */
bool game_order_attack(game *match, uint32_t team, uint64_t attacker_id, uint64_t target_id);

/* Saves the last frame in memory, in place of any earlier save. */
void game_save(game *match);

/* Goes back to the save, which must exist. The match then has a new world. */
void game_restore(game *match);

#endif
