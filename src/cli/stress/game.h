/* One seeded game, played once plainly and then once on each pool, which must all agree. */
#ifndef CLI_STRESS_GAME_H
#define CLI_STRESS_GAME_H

#include "cli/stress/script.h"

#include <sightline/pool.h>

/* The hashes of one world after one turn. */
typedef struct marks {
    uint64_t state, deltas, packets, queries;
} marks;

typedef struct game {
    uint64_t seed;
    shape shape;
    script scripts[MOST_WORLDS];
    marks *marks; /* of the plain play: by turn, then by world */

    /* Where the last play has come to, and so where its fault is. */
    uint32_t turn, world;

    /* Of all plays. */
    uint64_t frames;
    uint64_t widest; /* the most threads that one phase asked for */
} game;

/* Always end with game_free. */
bool game_make(game *self, uint64_t seed, cli_error *error);
void game_free(game *self);

/* Comes first. Plays as `run` would on one thread, and keeps the marks. */
bool game_play_plainly(game *self, cli_error *error);

/* Plays in every way that must not matter, drawn from the seed and the pool's thread count. */
bool game_play_on(game *self, sightline_pool *pool, cli_error *error);

#endif
