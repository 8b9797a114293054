/* One world that plays a made-up game with every rule. */
#ifndef TESTS_WIRE_RANDOM_GAME_H
#define TESTS_WIRE_RANDOM_GAME_H

#include "cli/random_game/random_game.h"
#include "cli/random_game/runner.h"
#include "support/random.h"

typedef struct match {
    random_game script;
    game_runner runner;
    sightline_world_options options;
    rng random;
} match;

/* Equal seeds and shapes give equal games. `allocator` may be all zero. */
match match_create(uint64_t seed, game_shape shape, sightline_allocator allocator);
void match_destroy(match *it);

/* A shape with every rule, of a size that the seed picks. */
game_shape match_shape(uint64_t seed);

/* Queues a frame's commands. */
void match_command(match *it);

/* That, and a step or now and then a refresh. */
void match_play(match *it);

/* Replaces the world with one loaded from its save. */
void match_reload(match *it);

#endif
