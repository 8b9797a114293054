/* A small game whose units walk in circles, for tests of threads and memory. Nothing here asserts,
 * so any thread may play one. The game owns its world until sample_game_end. */
#ifndef TESTS_WORLD_SAMPLE_GAME_H
#define TESTS_WORLD_SAMPLE_GAME_H

#include <sightline/sightline.h>

#define SAMPLE_GAME_SIDE 96
#define SAMPLE_GAME_UNITS 400
#define SAMPLE_GAME_PERIOD 8 /* Every unit is back at its start after this many frames. */

typedef struct sample_game {
    sightline_world *world;
    sightline_actor units[SAMPLE_GAME_UNITS];
    uint32_t seed;
    sightline_status status; /* This is the status of the first call that failed. */
} sample_game;

/* Returns options for the game's map, with jobs so small that several threads get work. */
sightline_world_options sample_game_options(uint32_t threads);

/* Creates the world, and queues its walls and units. */
void sample_game_start(sample_game *game, sightline_world_options options, uint32_t seed);

/* Returns the cell of a unit in the given frame. */
sightline_cell sample_game_cell(const sample_game *game, uint32_t unit, uint64_t frame);

/* Queues the moves of the next frame. */
void sample_game_move(sample_game *game);
void sample_game_play(sample_game *game, uint32_t frames);
void sample_game_record_status(sample_game *game, sightline_status status);

/* Destroys the world, and returns its last hash, or 0 if a call or the self-check failed. */
uint64_t sample_game_end(sample_game *game);

/* Plays a whole game on one thread, and returns its last hash. */
uint64_t sample_game_hash(uint32_t seed, uint32_t frames);

#endif
