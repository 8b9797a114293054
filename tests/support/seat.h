/* One world that plays a script, and the checks that hold it to the reference. */
#ifndef TESTS_SUPPORT_SEAT_H
#define TESTS_SUPPORT_SEAT_H

#include <sightline/sightline.h>

#include "reference/world.h"
#include "support/script.h"

typedef struct seat {
    sightline_world *world;
    sightline_world_options options;
    bool batches;              /* gives runs of like commands in one call */
    sightline_actor *actors;   /* by number */
    sightline_source *sources; /* by number */
    size_t actor_count, source_count;
} seat;

/* Gives the world the first of `count` commands, or a run of them, and adds the number that it
 * took to `*given`. */
sightline_status seat_give(seat *it, const command *commands, size_t count, size_t *given);

/* Gives the reference one frame's commands, those in lanes last. */
void reference_give(ref_scene *scene, const command *commands, size_t count);

/* A comparison in progress: what is compared, and what to print if it differs. */
typedef struct comparison {
    const seat *seat;
    const ref_world *reference;
    uint64_t seed;
    uint32_t team;
    size_t actor;
    sightline_cell cell;
} comparison;

void expect_equal_at(const comparison *at, uint64_t actual, uint64_t expected, const char *what,
                     const char *file, int line);

#define expect_equal(at, actual, expected) \
    expect_equal_at(at, (uint64_t)(actual), (uint64_t)(expected), #actual, __FILE__, __LINE__)
#define expect_ok(at, call) expect_equal(at, call, SIGHTLINE_OK)

/* Holds the `count` handles that a call listed to the actors whose entry in `listed` is true. */
void expect_list(const comparison *at, const sightline_actor *actors, size_t count,
                 const bool *listed);

/* The calls that may run during a step: deltas, bitmaps, ghosts, and who knows which actor. */
void compare_teams(comparison at);

/* The calls that may not, for a sample of the cells and actors. */
void compare_queries(comparison at, rng *random);

#endif
