/* The hash that guards bytes against damage. It is no defence against forgery. */
#ifndef SL_BASE_CHECKSUM_H
#define SL_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* XXH64, with seed 0. */
uint64_t sl_checksum(const uint8_t *bytes, size_t size);

/* Little-endian, whatever the machine. Compilers make each of these one load. */
static inline uint64_t sl_load_32(const uint8_t *bytes)
{
    return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24;
}

static inline uint64_t sl_load_64(const uint8_t *bytes)
{
    return sl_load_32(bytes) | sl_load_32(bytes + 4) << 32;
}

#endif
