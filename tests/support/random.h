/* Seeded random numbers, in integer arithmetic, so that a seed means the same on every machine.
 * C leaves the order of arguments and initializers open: draw one number in each statement. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Any state is a valid seed: `rng random = {42};` */
typedef struct rng {
    uint64_t state;
} rng;

/* Starts from $SIGHTLINE_SEED, or else from `seed`, and prints which it was. */
rng rng_for_test(uint64_t seed);

uint64_t rng_next(rng *random);

/* From 0 to bound - 1. */
uint32_t rng_below(rng *random, uint32_t bound);

/* From low to high, both included. */
int32_t rng_between(rng *random, int32_t low, int32_t high);

bool rng_percent(rng *random, uint32_t percent);

#endif
