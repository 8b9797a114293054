/* A seeded pseudo-random number generator (SplitMix64) that gives the same sequence on every
 * machine. Its whole state is one uint64_t, which the caller owns and sets to any seed. */
#ifndef CLI_COMMON_RANDOM_H
#define CLI_COMMON_RANDOM_H

#include <stdint.h>

/* Scrambles the bits of `value`. Different inputs give different outputs, so the function also
 * serves as a hash of an integer. */
static inline uint64_t random_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

/* Advances the generator, and returns a number from 0 to bound - 1, or 0 if `bound` is 0. */
static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state += 0x9E3779B97F4A7C15U;
    return (uint32_t)(((random_mix(*state) >> 32) * bound) >> 32);
}

#endif
