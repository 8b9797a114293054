/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef CLI_BENCH_DICE_H
#define CLI_BENCH_DICE_H

#include <stdint.h>

static inline uint64_t dice_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

/* From 0 to bound - 1. */
static inline uint32_t dice_below(uint64_t *state, uint32_t bound)
{
    *state += 0x9E3779B97F4A7C15U;
    return (uint32_t)(((dice_mix(*state) >> 32) * bound) >> 32);
}

#endif
