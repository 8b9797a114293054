/* A cursor over untrusted bytes, which it borrows. A read that fails returns 0 and marks the
 * reader, and every later read fails too. So a decoder need only check `failed` at its end. */
#ifndef SL_BASE_BYTE_READER_H
#define SL_BASE_BYTE_READER_H

#include "base/leb128.h"

#include <stdbool.h>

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

static inline uint8_t sl_read_byte(sl_reader *reader)
{
    return sl_reader_require(reader, reader->at < reader->end) ? *reader->at++ : 0;
}

/* Reads a LEB128 number, and fails if it is greater than `max`. */
static inline uint64_t sl_read_number(sl_reader *reader, uint64_t max)
{
    uint64_t value = 0;
    const uint8_t *after = sl_leb128_read(reader->at, reader->end, &value);
    if (!sl_reader_require(reader, after != NULL && value <= max)) {
        return 0;
    }
    reader->at = after;
    return value;
}

/* Reads the length of a list whose items take at least `item_bytes` each, and fails if the input
 * cannot hold that many. This bounds what a short input can make its decoder allocate. */
static inline size_t sl_read_count(sl_reader *reader, size_t item_bytes)
{
    return (size_t)sl_read_number(reader, sl_reader_left(reader) / item_bytes);
}

#endif
