/* Little-endian integers in byte arrays, the same on every machine. */
#ifndef SL_BASE_LITTLE_ENDIAN_H
#define SL_BASE_LITTLE_ENDIAN_H

#include "platform/assert.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Compilers turn each of these two functions into one load. */
static inline uint64_t sl_load_32(const uint8_t *bytes)
{
    return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24;
}

static inline uint64_t sl_load_64(const uint8_t *bytes)
{
    return sl_load_32(bytes) | sl_load_32(bytes + 4) << 32;
}

/* Compilers turn this function into one store. */
static inline void sl_store_64(uint8_t *bytes, uint64_t value)
{
    const uint8_t parts[] = {(uint8_t)value,         (uint8_t)(value >> 8),  (uint8_t)(value >> 16),
                             (uint8_t)(value >> 24), (uint8_t)(value >> 32), (uint8_t)(value >> 40),
                             (uint8_t)(value >> 48), (uint8_t)(value >> 56)};
    memcpy(bytes, parts, sizeof parts);
}

/* Writes the low `count` bytes of the value, and returns the address after them. */
static inline uint8_t *sl_write_little_endian(uint8_t *out, uint64_t value, size_t count)
{
    SL_ASSERT(count <= sizeof value);
    for (size_t i = 0; i < count; i++) {
        out[i] = (uint8_t)(value >> 8 * i);
    }
    return out + count;
}

/* Writes the 8 bytes of an IEEE double, and returns the address after them. */
static inline uint8_t *sl_write_real(uint8_t *out, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return sl_write_little_endian(out, bits, sizeof bits);
}

#endif
