#include "save/byte_writer.h"

#include "base/leb128.h"
#include "base/little_endian.h"

#include <string.h>

void sl_put_bytes(sl_writer *out, const void *bytes, size_t size)
{
    if (size > 0 && out->size <= out->capacity && size <= out->capacity - out->size) {
        memcpy(out->bytes + out->size, bytes, size);
    }
    /* On a 32-bit processor the length of a save could wrap around, and then seem to fit. */
    out->size = size < SIZE_MAX - out->size ? out->size + size : SIZE_MAX;
}

void sl_put_number(sl_writer *out, uint64_t value)
{
    uint8_t bytes[SL_LEB128_MAX_BYTES];
    sl_put_bytes(out, bytes, (size_t)(sl_leb128_write(bytes, value) - bytes));
}

void sl_put_word(sl_writer *out, uint64_t value, size_t size)
{
    uint8_t bytes[sizeof value];
    sl_write_little_endian(bytes, value, size);
    sl_put_bytes(out, bytes, size);
}

void sl_put_real(sl_writer *out, double value)
{
    uint8_t bytes[sizeof value];
    sl_write_real(bytes, value);
    sl_put_bytes(out, bytes, sizeof bytes);
}
