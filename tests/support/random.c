/* Seeded random numbers for tests. Pinned hashes depend on this exact sequence (SplitMix64). */
#include "support/random.h"

#include <inttypes.h>

#include "cli/common/random.h"
#include "support/testing.h"

rng rng_for_test(uint64_t seed)
{
    rng random = {number_from_environment("SIGHTLINE_SEED", seed)};
    print_message("SIGHTLINE_SEED=%" PRIu64 "\n", random.state);
    return random;
}

uint64_t rng_next(rng *random)
{
    random->state += 0x9E3779B97F4A7C15U;
    return random_mix(random->state);
}

uint32_t rng_below(rng *random, uint32_t bound)
{
    return random_below(&random->state, bound);
}

int32_t rng_between(rng *random, int32_t low, int32_t high)
{
    return low + (int32_t)rng_below(random, (uint32_t)(high - low) + 1);
}

bool rng_percent(rng *random, uint32_t percent)
{
    return rng_below(random, 100) < percent;
}
