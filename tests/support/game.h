/* Plays a random game (cli/random_game) on the reference and on several worlds, and fails the test
 * at the first difference in any frame. There are worlds with 1, 2 and 8 threads for each available
 * instruction set, and one with 64 threads. */
#ifndef TESTS_SUPPORT_GAME_H
#define TESTS_SUPPORT_GAME_H

#include <sightline/sightline.h>

#include "cli/random_game/random_game.h"
#include "support/allocator.h"
#include "support/random.h"

typedef struct game_plan {
    uint64_t seed;
    game_shape shape;
    uint32_t frames; /* This counts steps and refreshes. */
    bool pairs;      /* This turns the matrix on, with options that depend on the seed. */

    /* If `replace` is set, it is called after random frames, when no command is queued. It destroys
     * `world`, which was created with `options`, and returns a world that must play on the same. */
    sightline_world *(*replace)(void *context, sightline_world *world,
                                const sightline_world_options *options);
    void *context;

    /* If this is set, it appends commands of its own to those of each frame. */
    void (*add_commands)(game_command_list *commands, uint32_t teams, rng *random);

    /* If `failing` is set, only one world plays, with this allocator and `failing_threads` threads.
     * A call whose allocation is refused must leave the last frame intact, and is tried again. */
    counting_allocator *failing;
    uint32_t failing_threads;
    /* If this is not 0, one of the first `failing_gap` allocations of each frame is refused. */
    uint32_t failing_gap;
} game_plan;

typedef struct game_outcome {
    uint64_t hash;         /* This is the state hash of the last frame. */
    uint64_t threads_used; /* This is the greatest number of threads in any frame. */
    uint64_t failed_steps;
} game_outcome;

game_outcome game_play(const game_plan *plan);

/* Plays `games` games with the seeds from `plan.seed` up. The grid and the numbers of teams and
 * actors vary up to those of `plan.shape`. For a longer run, $SIGHTLINE_SEED replaces the first
 * seed, $SIGHTLINE_GAMES multiplies the number of games and $SIGHTLINE_FRAMES sets the frames.
 * Returns the number of failed steps in all the games. */
uint64_t game_play_series(game_plan plan, uint32_t games);

#endif
