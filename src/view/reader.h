/* Reads untrusted bytes. A read that fails gives 0 and marks the reader, and every later read fails
 * too, so a caller need only look at the end. */
#ifndef SL_VIEW_READER_H
#define SL_VIEW_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sl_reader {
    const uint8_t *at, *end;
    bool failed;
} sl_reader;

static inline size_t sl_reader_left(const sl_reader *reader)
{
    return (size_t)(reader->end - reader->at);
}

/* Returns `condition`. */
static inline bool sl_reader_expect(sl_reader *reader, bool condition)
{
    if (!condition) {
        reader->failed = true;
        reader->at = reader->end;
    }
    return condition;
}

static inline uint8_t sl_read_byte(sl_reader *reader)
{
    return sl_reader_expect(reader, reader->at < reader->end) ? *reader->at++ : 0;
}

/* A varint that is no greater than `most`. */
static inline uint64_t sl_read_number(sl_reader *reader, uint64_t most)
{
    uint64_t value = 0;
    for (uint32_t shift = 0;; shift += 7) {
        uint64_t byte = sl_read_byte(reader);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80 || shift == 63) {
            return sl_reader_expect(reader, value <= most && (shift < 63 || byte <= 1)) ? value : 0;
        }
    }
}

/* The length of a list whose items take at least `item_bytes` each, which bounds what a short
 * packet can make the view allocate. */
static inline size_t sl_read_count(sl_reader *reader, size_t item_bytes)
{
    return (size_t)sl_read_number(reader, sl_reader_left(reader) / item_bytes);
}

#endif
