/* Unsigned LEB128, the variable-length integer of packets, saves and replay pages. Each byte holds
 * seven bits of the value, the lowest first, and has its top bit set if another byte follows. */
#ifndef SL_BASE_LEB128_H
#define SL_BASE_LEB128_H

#include <stddef.h>
#include <stdint.h>

enum { SL_LEB128_MAX_BYTES = 10 };

/* Writes the value, and returns the address after it. The caller must have made room. */
static inline uint8_t *sl_leb128_write(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *out++ = (uint8_t)(value | 0x80);
    }
    *out = (uint8_t)value;
    return out + 1;
}

/* Reads a value from untrusted bytes, and returns the address after it. Returns NULL if the value
 * does not end before `end`, or does not fit in 64 bits. */
static inline const uint8_t *sl_leb128_read(const uint8_t *at, const uint8_t *end, uint64_t *value)
{
    *value = 0;
    for (uint32_t shift = 0; at < end; shift += 7) {
        uint64_t byte = *at++;
        if (shift == 63 && byte > 1) {
            return NULL;
        }
        *value |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            return at;
        }
    }
    return NULL;
}

#endif
