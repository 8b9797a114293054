/* A small game whose units circle, for tests of how a world is run. Nothing here asserts, so any
 * thread may play one. */
#ifndef TESTS_WORLD_SKIRMISH_H
#define TESTS_WORLD_SKIRMISH_H

#include <sightline/sightline.h>

#define SKIRMISH_SIDE 96
#define SKIRMISH_UNITS 400
#define SKIRMISH_LAP 8 /* frames until every unit is back in its place */

typedef struct skirmish {
    sightline_world *world;
    sightline_actor units[SKIRMISH_UNITS];
    uint32_t seed;
    sightline_status status; /* the first failure */
} skirmish;

/* Options for the right grid, with jobs small enough to be shared out. */
sightline_world_options skirmish_options(uint32_t threads);

/* Makes the world and queues its walls and units. */
void skirmish_start(skirmish *it, sightline_world_options options, uint32_t seed);

/* Where a unit stands after that many frames. */
sightline_cell skirmish_cell(const skirmish *it, uint32_t unit, uint64_t frame);

/* Queues the moves of the next frame. */
void skirmish_move(skirmish *it);
void skirmish_play(skirmish *it, uint32_t frames);
void skirmish_note(skirmish *it, sightline_status status);

/* Destroys the world, and returns its last hash, or 0 if a call or the self-check failed. */
uint64_t skirmish_end(skirmish *it);

/* The last hash of a whole skirmish on one thread. */
uint64_t skirmish_hash(uint32_t seed, uint32_t frames);

#endif
