/* A random match is one world that plays a generated game, for the tests of packets. It owns the
 * world and the generator. */
#ifndef TESTS_WIRE_RANDOM_MATCH_H
#define TESTS_WIRE_RANDOM_MATCH_H

#include "cli/random_game/random_game.h"
#include "cli/random_game/runner.h"
#include "support/random.h"

typedef struct random_match {
    random_game generator;
    game_runner runner;
    sightline_world_options options;
    rng random;
} random_match;

/* Creates a match. Equal seeds and shapes give equal games. `allocator` may be all zero. */
random_match match_create(uint64_t seed, game_shape shape, sightline_allocator allocator);
void match_destroy(random_match *match);

/* Returns a shape that uses every rule, with a size that depends on the seed. */
game_shape match_shape(uint64_t seed);

/* Queues the next frame's commands. */
void match_queue_commands(random_match *match);

/* Queues the next frame's commands, and then steps the world, or sometimes refreshes it. */
void match_play(random_match *match);

/* Replaces the world with one loaded from its save, with the match's `options`. */
void match_reload(random_match *match);

/* Creates a match of match_shape that stays on the timeline, so that a reload need change no byte.
 */
random_match match_create_on_timeline(uint64_t seed, uint32_t timeline);

#endif
