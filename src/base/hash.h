/* The library's two hash functions. Saves, packets and lockstep peers depend on their results, so
 * neither may ever change. Neither is a defence against forgery. */
#ifndef SL_BASE_HASH_H
#define SL_BASE_HASH_H

#include "platform/intrinsics.h"

/* Mixes two words into one. A state hash is a sum of these, so that a change to the state is one
 * subtraction and one addition, in any order. */
static inline uint64_t sl_mix(uint64_t a, uint64_t b)
{
    uint64_t high = 0;
    uint64_t low =
        sl_multiply_wide(a ^ UINT64_C(0x9E3779B97F4A7C15), b ^ UINT64_C(0xD6E8FEB86659FD93), &high);
    uint64_t mixed = (high ^ low) * UINT64_C(0xCA5A826395121157);
    return mixed ^ (mixed >> 32);
}

/* Returns the XXH64 hash of the bytes, with seed 0. It guards saves and packets against damage. */
uint64_t sl_checksum(const uint8_t *bytes, size_t size);

#endif
