/* Compares a world that plays a random game with the reference. Every function fails the test at
 * the first difference, and prints how to repeat it. */
#ifndef TESTS_SUPPORT_COMPARE_H
#define TESTS_SUPPORT_COMPARE_H

#include "cli/random_game/runner.h"
#include "reference/world.h"
#include "support/random.h"

/* A comparison in progress. It owns nothing. */
typedef struct comparison {
    const game_runner *runner;
    const ref_world *reference;

    /* These members are printed when something differs. */
    const sightline_world_options *options;
    uint64_t seed;
    uint32_t team;
    size_t actor;
    sightline_cell cell;
} comparison;

void expect_equal_at(const comparison *ctx, uint64_t actual, uint64_t expected, const char *what,
                     const char *file, int line);

#define expect_equal(ctx, actual, expected) \
    expect_equal_at(ctx, (uint64_t)(actual), (uint64_t)(expected), #actual, __FILE__, __LINE__)
#define expect_ok(ctx, call) expect_equal(ctx, call, SIGHTLINE_OK)

/* Expects `actors` to hold, in spawn order, exactly the actors whose entry in `listed` is true. */
void expect_list(const comparison *ctx, const sightline_actor *actors, size_t count,
                 const bool *listed);

/* Compares the results of the calls that are allowed during a step: deltas, bitmaps, ghosts, and
 * which team knows which actor. */
void compare_teams(comparison ctx);

/* Compares the results of the other queries, for a random sample of the cells and actors. */
void compare_queries(comparison ctx, rng *random);

/* Compares the explanation for every team and actor. */
void compare_explanations(comparison ctx, rng *random);

#endif
