/* Hashes of what a frame hands out, in its order. Actors count by their ids, not their handles. */
#ifndef CLI_STRESS_DIGEST_H
#define CLI_STRESS_DIGEST_H

#include "cli/common/error.h"
#include "cli/common/random.h"

#include <sightline/sightline.h>

static inline void digest_add(uint64_t *digest, uint64_t value)
{
    *digest = random_mix(*digest + value + 1);
}

void digest_bytes(uint64_t *digest, const void *bytes, size_t size);
uint64_t digest_ghost(const sightline_ghost *ghost);

/* Of every team, and of the matrix if it is on. */
uint64_t digest_deltas(const sightline_world *world, uint32_t teams);

/* Of the first actors' nearest enemies, found on the pool, and of their pairs with them. */
bool digest_queries(const sightline_world *world, bool pairs, uint64_t *digest, cli_error *error);

#endif
