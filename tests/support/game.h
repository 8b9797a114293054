/* Plays a made-up game on the reference and on worlds with 1, 2 and 7 threads and each
 * instruction set, and fails the test at the first difference in any frame. */
#ifndef TESTS_SUPPORT_GAME_H
#define TESTS_SUPPORT_GAME_H

#include <sightline/sightline.h>

#include "support/allocator.h"
#include "support/script.h"

typedef struct game_plan {
    uint64_t seed;
    script_shape shape;
    uint32_t frames; /* steps and refreshes */
    bool pairs;      /* turns the matrix on, with options that the seed picks */

    /* If set, is called at random frames, with no command queued. It destroys `world`, which was
     * made with `options`, and returns one that must play on as that would have. */
    sightline_world *(*replace)(void *context, sightline_world *world,
                                const sightline_world_options *options);
    void *context;

    /* If set, one world plays, with this allocator and `failing_threads` threads. Any call may then
     * be refused memory. It must leave the last frame whole, and is tried again. */
    counting_allocator *failing;
    uint32_t failing_threads;
    uint32_t failing_gap; /* if not 0, each frame refuses one of its first so many allocations */
} game_plan;

typedef struct game_outcome {
    uint64_t hash;         /* of the last frame */
    uint64_t threads_used; /* the most in any frame */
    uint64_t failed_steps;
} game_outcome;

game_outcome game_play(const game_plan *plan);

/* Plays `games` games with the seeds from `plan.seed` up, each on a grid and with numbers of teams
 * and actors up to those of `plan.shape`. For a longer run, $SIGHTLINE_SEED replaces the first
 * seed, $SIGHTLINE_GAMES multiplies the games and $SIGHTLINE_FRAMES replaces the frames. */
void game_play_series(game_plan plan, uint32_t games);

#endif
