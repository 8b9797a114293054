/* One seeded stress game. It is first played in the simplest way, which is the baseline, and then
 * once on each pool. Every later play must give the baseline's hashes after every turn. The game
 * owns those hashes, and each play creates and destroys its own worlds. */
#ifndef CLI_STRESS_GAME_H
#define CLI_STRESS_GAME_H

#include "cli/common/error.h"
#include "cli/stress/shapes.h"

#include <sightline/pool.h>

/* The hashes of one world after one turn. */
typedef struct turn_hashes {
    uint64_t state, deltas, packets, queries;
} turn_hashes;

typedef struct stress_game {
    uint64_t seed;
    stress_shape shape;
    turn_hashes *baseline; /* The index is turn * shape.worlds + world. */

    /* These two tell how far the last play got, and therefore where it found a fault. */
    uint32_t turn, world;

    /* These two cover all plays. */
    uint64_t frames;
    uint64_t max_threads_used; /* This is the greatest number of threads in any phase. */
} stress_game;

/* Call stress_game_free afterwards, even if this fails. */
bool stress_game_init(stress_game *game, uint64_t seed, cli_error *error);
void stress_game_free(stress_game *game);

/* Plays the game as `sightline run` would on one thread, and records the baseline. */
bool stress_game_play_baseline(stress_game *game, cli_error *error);

/* Plays the game again, and varies everything that must not change a result. The variations depend
 * on the seed and on the pool's thread count. The baseline must have been played. */
bool stress_game_play_on(stress_game *game, sightline_pool *pool, cli_error *error);

#endif
