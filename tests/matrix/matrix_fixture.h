/* The fixture of the matrix's tests. It plays a seeded game with many spawns and removals on the
 * reference and on worlds with 1, 2 and 7 threads, all of which it owns. The first world uses the
 * scalar kernels and never skips an unchanged pair. The last world is often refused memory. */
#ifndef TESTS_MATRIX_MATRIX_FIXTURE_H
#define TESTS_MATRIX_MATRIX_FIXTURE_H

#include <sightline/sightline.h>

#include "reference/world.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/sight_history.h"

enum { FIXTURE_WORLDS = 3, FIXTURE_ACTORS = 200, FIXTURE_TEAMS = 3, FIXTURE_CELL_SIZE = 2 };

typedef struct matrix_fixture {
    rng random;
    ref_world *reference;
    sightline_world *worlds[FIXTURE_WORLDS];
    counting_allocator allocator;
    sightline_actor handles[FIXTURE_ACTORS]; /* All worlds share these. The index is the id. */
    size_t count;
    int32_t width, height;
    uint32_t failed_steps;
    sight_history sight;
} matrix_fixture;

/* If `options` is NULL, the matrix stays off. */
matrix_fixture *matrix_fixture_open(uint64_t seed, const sightline_pair_options *options);
void matrix_fixture_close(matrix_fixture *game);

/* Queues one frame's commands. */
void matrix_fixture_queue_commands(matrix_fixture *game);

/* Steps or refreshes every world. It asserts that their pair deltas are the same bytes, and that
 * their sight deltas are the changes to what the watchers see. */
void matrix_fixture_step(matrix_fixture *game, bool advance);

/* Makes the next step treat every actor and every pair as changed. */
void forget_changes(sightline_world *world);

/* Asserts that two worlds have the same pair deltas, sight deltas and matrix statistics. */
void assert_same_deltas(const sightline_world *one, const sightline_world *other);

/* Returns one of the twelve combinations of range, who and rules, at response 1. */
sightline_pair_options pair_options_variant(uint64_t variant);

/* These helpers serve tests that place their own actors on a flat, empty grid. */
sightline_world *open_field(uint32_t side, uint32_t threads, const sightline_pair_options *options);
sightline_actor place_actor(sightline_world *world, uint32_t team, double x, double y,
                            double sight);
void set_watcher(sightline_world *world, sightline_actor actor, bool watcher);
sightline_pair pair_of(const sightline_world *world, sightline_actor a, sightline_actor b);
sightline_pair_stats stats_of(const sightline_world *world);
sightline_pair_deltas deltas_of(const sightline_world *world);
sightline_sight_deltas sight_of(const sightline_world *world);

#endif
