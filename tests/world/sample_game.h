/* A small game whose units circle, for tests of how a world is run. Nothing here asserts, so any
 * thread may play one. */
#ifndef TESTS_WORLD_SAMPLE_GAME_H
#define TESTS_WORLD_SAMPLE_GAME_H

#include <sightline/sightline.h>

#define SAMPLE_GAME_SIDE 96
#define SAMPLE_GAME_UNITS 400
#define SAMPLE_GAME_LAP 8 /* frames until every unit is back in its place */

typedef struct sample_game {
    sightline_world *world;
    sightline_actor units[SAMPLE_GAME_UNITS];
    uint32_t seed;
    sightline_status status; /* the first failure */
} sample_game;

/* Options for the right grid, with jobs small enough to be shared out. */
sightline_world_options sample_game_options(uint32_t threads);

/* Makes the world and queues its walls and units. */
void sample_game_start(sample_game *it, sightline_world_options options, uint32_t seed);

/* Where a unit stands after that many frames. */
sightline_cell sample_game_cell(const sample_game *it, uint32_t unit, uint64_t frame);

/* Queues the moves of the next frame. */
void sample_game_move(sample_game *it);
void sample_game_play(sample_game *it, uint32_t frames);
void sample_game_note(sample_game *it, sightline_status status);

/* Destroys the world, and returns its last hash, or 0 if a call or the self-check failed. */
uint64_t sample_game_end(sample_game *it);

/* The last hash of a whole sample_game on one thread. */
uint64_t sample_game_hash(uint32_t seed, uint32_t frames);

#endif
