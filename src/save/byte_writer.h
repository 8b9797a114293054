/* The values that a save is made of. A number is unsigned LEB128; a word is little-endian.
 * Neither side stops at a fault: the writer goes on counting, and the reader gives zeroes. */
#ifndef SL_SAVE_BYTE_WRITER_H
#define SL_SAVE_BYTE_WRITER_H

#include <sightline/common.h>

typedef struct sl_scribe {
    uint8_t *bytes;
    size_t capacity;
    size_t size; /* may pass `capacity` */
} sl_scribe;

void sl_put_bytes(sl_scribe *out, const void *bytes, size_t size);
void sl_put_number(sl_scribe *out, uint64_t value);
void sl_put_word(sl_scribe *out, uint64_t value, size_t size);
void sl_put_real(sl_scribe *out, double value);

typedef struct sl_reading {
    const uint8_t *bytes;
    size_t left;
    bool damaged;
} sl_reading;

/* Marks the reading as damaged unless the condition holds. Returns whether it is still sound. */
bool sl_get_assured(sl_reading *in, bool condition);

/* Skips that many bytes, and returns where they were, or NULL. */
const uint8_t *sl_get_bytes(sl_reading *in, size_t size);

/* A number above `most` is damage. */
uint64_t sl_get_number(sl_reading *in, uint64_t most);
uint32_t sl_get_u32(sl_reading *in, uint32_t most);

/* The length of a list, each entry of which takes at least `entry_size` bytes. */
size_t sl_get_count(sl_reading *in, size_t entry_size);

uint64_t sl_get_word(sl_reading *in, size_t size);

/* NaN is damage. */
double sl_get_real(sl_reading *in);

static inline sightline_status sl_get_status(const sl_reading *in)
{
    return in->damaged ? SIGHTLINE_ERROR_DAMAGED : SIGHTLINE_OK;
}

#endif
