/* Writes a packet's plain values where there is known to be room. Each returns the next place. */
#ifndef SL_WIRE_WRITER_H
#define SL_WIRE_WRITER_H

#include <stddef.h>
#include <stdint.h>

/* The longest varint, and the longest of a value below 2^28: a cell, a patch or a side. */
enum { SL_NUMBER_BYTES = 10, SL_PLACE_BYTES = 4 };

static inline uint8_t *sl_write_number(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *out++ = (uint8_t)(value | 0x80);
    }
    *out = (uint8_t)value;
    return out + 1;
}

/* The low `count` bytes of a value, the lowest first. */
static inline uint8_t *sl_write_bytes(uint8_t *out, uint64_t value, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = (uint8_t)(value >> 8 * i);
    }
    return out + count;
}

#endif
