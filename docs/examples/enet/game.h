/* This module is the game that the example server runs: two teams move about on a map with a wall.
 * The caller destroys the world that game_start creates. */
#ifndef EXAMPLE_GAME_H
#define EXAMPLE_GAME_H

#include <sightline/sightline.h>

#include "common.h"

typedef struct game {
    sightline_world *world;
    sightline_actor units[UNIT_COUNT];
    sightline_point positions[UNIT_COUNT], velocities[UNIT_COUNT];
} game;

void game_start(game *match, uint32_t threads);

/* Moves every unit, and steps the world. */
void game_tick(game *match);

/* Prints what the team knows according to the world, for comparison with a client's view. */
void game_print(const game *match, uint32_t team);

#endif
