#include "save/byte_writer.h"

#include <math.h>
#include <string.h>

enum { MORE = 0x80, LONGEST_NUMBER = 10 };

void sl_put_bytes(sl_scribe *out, const void *bytes, size_t size)
{
    if (size > 0 && out->size <= out->capacity && size <= out->capacity - out->size) {
        memcpy(out->bytes + out->size, bytes, size);
    }
    out->size += size;
}

void sl_put_number(sl_scribe *out, uint64_t value)
{
    uint8_t bytes[LONGEST_NUMBER];
    size_t size = 0;
    for (; value >= MORE; value >>= 7) {
        bytes[size++] = (uint8_t)(value | MORE);
    }
    bytes[size++] = (uint8_t)value;
    sl_put_bytes(out, bytes, size);
}

void sl_put_word(sl_scribe *out, uint64_t value, size_t size)
{
    uint8_t bytes[sizeof value];
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(value >> 8 * i);
    }
    sl_put_bytes(out, bytes, size);
}

void sl_put_real(sl_scribe *out, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    sl_put_word(out, bits, sizeof bits);
}

bool sl_get_assured(sl_reading *in, bool condition)
{
    if (!condition) {
        in->damaged = true;
        in->left = 0;
    }
    return !in->damaged;
}

const uint8_t *sl_get_bytes(sl_reading *in, size_t size)
{
    if (!sl_get_assured(in, size <= in->left)) {
        return NULL;
    }
    in->bytes += size;
    in->left -= size;
    return in->bytes - size;
}

uint64_t sl_get_word(sl_reading *in, size_t size)
{
    const uint8_t *bytes = sl_get_bytes(in, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        value |= (uint64_t)bytes[i] << 8 * i;
    }
    return value;
}

uint64_t sl_get_number(sl_reading *in, uint64_t most)
{
    uint64_t value = 0;
    uint64_t byte = MORE;
    for (uint32_t shift = 0; byte >= MORE; shift += 7) {
        byte = sl_get_word(in, 1);
        if (!sl_get_assured(in, shift < 63 || byte <= 1)) {
            return 0;
        }
        value |= (byte % MORE) << shift;
    }
    return sl_get_assured(in, value <= most) ? value : 0;
}

uint32_t sl_get_u32(sl_reading *in, uint32_t most)
{
    return (uint32_t)sl_get_number(in, most);
}

size_t sl_get_count(sl_reading *in, size_t entry_size)
{
    return (size_t)sl_get_number(in, in->left / entry_size);
}

double sl_get_real(sl_reading *in)
{
    uint64_t bits = sl_get_word(in, sizeof bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return sl_get_assured(in, !isnan(value)) ? value : 0;
}
