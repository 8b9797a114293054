/* Numbers, reals and texts in a stream of bytes. A number is unsigned LEB128, a real is the number
 * that has its bits, and a text is its bytes and a zero. */
#ifndef CLI_RUN_BYTES_H
#define CLI_RUN_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A failure shows in ferror. */
void bytes_put_number(FILE *out, uint64_t number);
void bytes_put_real(FILE *out, double real);
void bytes_put_text(FILE *out, const char *text);

/* Once it is damaged, every number is 0 and every text is empty. */
typedef struct bytes {
    const uint8_t *next;
    size_t left;
    bool damaged;
} bytes;

/* Marks the damage unless it holds. Returns whether all is well so far. */
bool bytes_expect(bytes *in, bool holds);

uint64_t bytes_number(bytes *in, uint64_t most);
double bytes_real(bytes *in); /* finite */

/* Points into the bytes. */
const char *bytes_text(bytes *in, size_t longest);

#endif
