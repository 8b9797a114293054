/* A stand-in for a game: two teams that wander on either side of a wall. */
#ifndef EXAMPLE_GAME_H
#define EXAMPLE_GAME_H

#include <sightline/sightline.h>

#include "common.h"

typedef struct game {
    sightline_world *world;
    sightline_actor units[UNITS];
    sightline_point positions[UNITS], velocities[UNITS];
} game;

void game_start(game *match, uint32_t threads);
void game_tick(game *match);

/* Prints what the world itself says that the team knows. */
void game_print(const game *match, uint32_t team);

#endif
