/* A seeded game with much churn, played on the reference and on worlds of 1, 2 and 7 threads. The
 * last of those is often refused memory, and the first uses the portable kernels and passes over no
 * pair. */
#ifndef TESTS_MATRIX_SKIRMISH_H
#define TESTS_MATRIX_SKIRMISH_H

#include <sightline/sightline.h>

#include "reference/world.h"
#include "support/allocator.h"
#include "support/random.h"

enum { SKIRMISH_WORLDS = 3, SKIRMISH_ACTORS = 200, SKIRMISH_TEAMS = 3, SKIRMISH_CELL = 2 };

typedef struct skirmish {
    rng random;
    ref_world *reference;
    sightline_world *worlds[SKIRMISH_WORLDS];
    counting_allocator allocator;
    sightline_actor handles[SKIRMISH_ACTORS]; /* the same in every world; an id is an index */
    size_t count;
    int32_t width, height;
    uint32_t failed_steps;
} skirmish;

/* With NULL options the matrix stays off. */
skirmish *skirmish_open(uint64_t seed, const sightline_pair_options *options);
void skirmish_close(skirmish *game);

/* Queues one frame's commands. */
void skirmish_command(skirmish *game);

/* Steps or refreshes every world, and asserts that their pair deltas are the same bytes. */
void skirmish_step(skirmish *game, bool advance);

/* Makes the next step sort every actor afresh, and take no pair to be unchanged. */
void forget_changes(sightline_world *world);

/* The pair deltas and the figures of the matrix. */
void assert_same_deltas(const sightline_world *one, const sightline_world *other);

/* Any range, who and rules, at response 1. */
sightline_pair_options skirmish_options(uint64_t variant);

/* For tests that place their own actors. */
sightline_world *open_field(uint32_t side, uint32_t threads, const sightline_pair_options *options);
sightline_actor place_actor(sightline_world *world, uint32_t team, double x, double y,
                            double sight);
sightline_pair pair_of(const sightline_world *world, sightline_actor a, sightline_actor b);
sightline_pair_stats stats_of(const sightline_world *world);
sightline_pair_deltas deltas_of(const sightline_world *world);

#endif
