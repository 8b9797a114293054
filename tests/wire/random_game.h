/* One world that plays a made-up game with every rule. */
#ifndef TESTS_WIRE_RANDOM_GAME_H
#define TESTS_WIRE_RANDOM_GAME_H

#include "support/seat.h"

typedef struct match {
    script script;
    seat seat;
    rng random;
} match;

/* Equal seeds and shapes give equal games. `allocator` may be all zero. */
match match_create(uint64_t seed, script_shape shape, sightline_allocator allocator);
void match_destroy(match *it);

/* A shape with every rule, of a size that the seed picks. */
script_shape match_shape(uint64_t seed);

/* Queues a frame's commands. */
void match_command(match *it);

/* That, and a step or now and then a refresh. */
void match_play(match *it);

/* Replaces the world with one loaded from its save. */
void match_reload(match *it);

#endif
