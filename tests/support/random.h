/* Seeded random numbers for tests. They use only integer arithmetic, so a seed gives the same
 * sequence on every machine. C does not define the order in which arguments and initializers are
 * evaluated, so draw only one number in each statement. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Any state is a valid seed: `rng random = {42};` */
typedef struct rng {
    uint64_t state;
} rng;

/* Returns a generator seeded with $SIGHTLINE_SEED, or else with `seed`, and prints the seed. */
rng rng_for_test(uint64_t seed);

uint64_t rng_next(rng *random);

/* Returns a number from 0 to bound - 1. */
uint32_t rng_below(rng *random, uint32_t bound);

/* Returns a number from `low` to `high`, both included. */
int32_t rng_between(rng *random, int32_t low, int32_t high);

/* Returns true with that probability. */
bool rng_percent(rng *random, uint32_t percent);

#endif
