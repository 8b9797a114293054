/* A writer appends the values of a save to a buffer that it borrows. When the buffer is full, the
 * writer stops storing but goes on counting, so one pass also finds the size that a save needs.
 * base/byte_reader.h reads the values back. */
#ifndef SL_SAVE_BYTE_WRITER_H
#define SL_SAVE_BYTE_WRITER_H

#include <stddef.h>
#include <stdint.h>

typedef struct sl_writer {
    uint8_t *bytes;
    size_t capacity;
    size_t size; /* The size counts every byte put so far, so it may exceed `capacity`. */
} sl_writer;

void sl_put_bytes(sl_writer *out, const void *bytes, size_t size);

/* Appends the value as unsigned LEB128. */
void sl_put_number(sl_writer *out, uint64_t value);

/* Appends the low `size` bytes of the value, little-endian. */
void sl_put_word(sl_writer *out, uint64_t value, size_t size);

/* Appends the bits of an IEEE double as an 8-byte word. */
void sl_put_real(sl_writer *out, double value);

#endif
