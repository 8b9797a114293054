#include "support/random.h"

#include <inttypes.h>

#include "support/testing.h"

rng rng_for_test(uint64_t seed)
{
    rng random = {number_from_environment("SIGHTLINE_SEED", seed)};
    print_message("SIGHTLINE_SEED=%" PRIu64 "\n", random.state);
    return random;
}

/* SplitMix64. */
uint64_t rng_next(rng *random)
{
    random->state += 0x9E3779B97F4A7C15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

uint32_t rng_below(rng *random, uint32_t bound)
{
    return (uint32_t)(((rng_next(random) >> 32) * bound) >> 32);
}

int32_t rng_between(rng *random, int32_t low, int32_t high)
{
    return low + (int32_t)rng_below(random, (uint32_t)(high - low) + 1);
}

bool rng_percent(rng *random, uint32_t percent)
{
    return rng_below(random, 100) < percent;
}
