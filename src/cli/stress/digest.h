/* Hashes of what a frame reports, which also depend on its order. They identify actors by id,
 * because handles differ from world to world. */
#ifndef CLI_STRESS_DIGEST_H
#define CLI_STRESS_DIGEST_H

#include "cli/common/random.h"

#include <sightline/sightline.h>

static inline void digest_add(uint64_t *digest, uint64_t value)
{
    *digest = random_mix(*digest + value + 1);
}

void digest_bytes(uint64_t *digest, const void *bytes, size_t size);
uint64_t digest_ghost(const sightline_ghost *ghost);

/* Hashes the deltas of every team, and those of the matrix if it is on. */
uint64_t digest_deltas(const sightline_world *world, uint32_t teams);

/* Finds the nearest enemies of the first actors with one batch query. Hashes those enemies, and the
 * matrix's entry for each actor and enemy. */
sightline_status digest_queries(const sightline_world *world, bool has_matrix, uint64_t *digest);

#endif
