/* A cursor over untrusted bytes, which it borrows. A read that fails returns 0 and marks the
 * reader, and every later read fails too. So a decoder need only check `failed` at its end. */
#ifndef SL_BASE_BYTE_READER_H
#define SL_BASE_BYTE_READER_H

#include "base/leb128.h"
#include "base/real.h"
#include "base/status.h"
#include "platform/assert.h"

#include <string.h>

typedef struct sl_reader {
    const uint8_t *at, *end;
    bool failed;
} sl_reader;

static inline size_t sl_reader_left(const sl_reader *reader)
{
    return (size_t)(reader->end - reader->at);
}

/* Fails the reader unless the condition holds. Returns false if the reader has ever failed. */
static inline bool sl_reader_require(sl_reader *reader, bool condition)
{
    if (!condition) {
        reader->failed = true;
        reader->at = reader->end;
    }
    return !reader->failed;
}

static inline sightline_status sl_reader_status(const sl_reader *reader)
{
    return reader->failed ? SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "the bytes are cut short or invalid")
                          : SIGHTLINE_OK;
}

static inline uint8_t sl_read_byte(sl_reader *reader)
{
    return sl_reader_require(reader, reader->at < reader->end) ? *reader->at++ : 0;
}

/* Skips `size` bytes and returns their address, or NULL on failure. */
static inline const uint8_t *sl_read_bytes(sl_reader *reader, size_t size)
{
    if (!sl_reader_require(reader, size <= sl_reader_left(reader))) {
        return NULL;
    }
    reader->at += size;
    return reader->at - size;
}

/* Reads a little-endian integer of `size` bytes. */
static inline uint64_t sl_read_word(sl_reader *reader, size_t size)
{
    SL_ASSERT(size <= sizeof(uint64_t));
    const uint8_t *bytes = sl_read_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        value |= (uint64_t)bytes[i] << 8 * i;
    }
    return value;
}

/* Reads a little-endian IEEE double, and fails if it is NaN. */
static inline double sl_read_real(sl_reader *reader)
{
    uint64_t bits = sl_read_word(reader, sizeof bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return sl_reader_require(reader, !sl_is_nan(value)) ? value : 0;
}

/* Reads a LEB128 number, and fails if it is greater than `max`. */
static inline uint64_t sl_read_number(sl_reader *reader, uint64_t max)
{
    uint64_t value = 0;
    const uint8_t *after = sl_leb128_read(reader->at, reader->end, &value);
    if (after == NULL || value > max || reader->failed) {
        (void)sl_reader_require(reader, false);
        return 0;
    }
    reader->at = after;
    return value;
}

static inline uint32_t sl_read_u32(sl_reader *reader, uint32_t max)
{
    return (uint32_t)sl_read_number(reader, max);
}

/* Reads the length of a list whose items take at least `item_bytes` each, and fails if the input
 * cannot hold that many. This bounds what a short input can make its decoder allocate. */
static inline size_t sl_read_count(sl_reader *reader, size_t item_bytes)
{
    return (size_t)sl_read_number(reader, sl_reader_left(reader) / item_bytes);
}

#endif
