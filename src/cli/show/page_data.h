/* A growing byte buffer, and the encodings of the values in an HTML page's data. The class
 * Reader in page/data.js decodes them. */
#ifndef CLI_SHOW_PAGE_DATA_H
#define CLI_SHOW_PAGE_DATA_H

#include "cli/playback/game_state.h"

/* The page data may be this large before compression, and no buffer grows beyond it. */
#define MAX_PAGE_DATA_MIB 128
#define MAX_PAGE_DATA_BYTES ((size_t)MAX_PAGE_DATA_MIB << 20)

typedef enum buffer_error { BUFFER_OK, BUFFER_TOO_LONG, BUFFER_NO_MEMORY } buffer_error;

/* An all-zero buffer is empty, and its owner frees `bytes`. After an error a buffer ignores all
 * writes, so one check at the end is enough. The page keeps several buffers for each actor, so a
 * memory stream for each would be too large. */
typedef struct byte_buffer {
    uint8_t *bytes;
    size_t size, capacity;
    buffer_error error;
} byte_buffer;

void buffer_put_bytes(byte_buffer *buffer, const void *bytes, size_t size);

/* Writes an unsigned LEB128 number. */
void buffer_put_number(byte_buffer *buffer, uint64_t number);

/* Writes the length of the text, and then its bytes. */
void buffer_put_text(byte_buffer *buffer, const char *text);

/* Writes x0, y0, the width and the height. */
void buffer_put_rect(byte_buffer *buffer, sightline_rect rect);

/* Writes the position of an actor or a ghost on the map, in sixteenths of a cell. Then it writes
 * whether the size is more than one cell, and if so the occupied cells. */
void buffer_put_position(byte_buffer *buffer, const game_state *game, sightline_point position,
                         sightline_cell cell, extent size);

/* Takes over the error of `other`, if it has one. */
void buffer_take_error(byte_buffer *buffer, const byte_buffer *other);

/* Appends the bytes of `other`, and takes over its error. */
void buffer_append(byte_buffer *buffer, const byte_buffer *other);

/* Returns whether the buffers have the same bytes and the same error. */
bool buffer_equal(const byte_buffer *a, const byte_buffer *b);

/* Copies `current` to `previous`, error included, and empties `current`. Returns whether the two
 * differed. */
bool buffer_update(byte_buffer *previous, byte_buffer *current);

/* Calls buffer_update, and writes whether the two differed and, if they did, the new bytes. */
void buffer_put_if_changed(byte_buffer *buffer, byte_buffer *previous, byte_buffer *current);

/* Writes the runs of bytes in which `current` differs from `previous`, and updates `previous` to
 * match. A run is its length, the number of bytes skipped since the last run, and its bytes. A
 * length of 0 ends the list. */
void buffer_put_diff(byte_buffer *buffer, uint8_t *previous, const uint8_t *current, size_t size);

#endif
