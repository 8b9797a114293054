/* Bytes of a recording as they are put together. page/recording.js reads them. */
#ifndef CLI_SHOW_RECORDING_H
#define CLI_SHOW_RECORDING_H

#include "cli/playback/game_state.h"

/* The most that a page unpacks to, and so the most that a tape holds. */
#define MAX_RECORDING_MIB 128
#define MAX_RECORDING ((size_t)MAX_RECORDING_MIB << 20)

typedef enum tape_fault { TAPE_GOOD, TAPE_TOO_LONG, TAPE_NO_MEMORY } tape_fault;

/* Start from all zero, and free `bytes`. After a fault it takes nothing more, so one check at the
 * end is enough. */
typedef struct tape {
    uint8_t *bytes;
    size_t size, capacity;
    tape_fault fault;
} tape;

void tape_bytes(tape *self, const void *bytes, size_t size);

/* Seven bits to a byte, the lowest first; the top bit says that more follow. */
void tape_number(tape *self, uint64_t number);

/* Its length, and then its bytes as they are. */
void tape_text(tape *self, const char *text);

/* x0, y0, width and height. */
void tape_rect(tape *self, sightline_rect rect);

/* Of something on the map: its position in sixteenths of a cell, and the cells that it covers. */
void tape_place(tape *self, const game_state *game, sightline_point position, sightline_cell cell,
                extent size);

/* Also passes a fault on, as tape_update does. */
void tape_append(tape *self, const tape *other);

/* Makes `kept` equal to `fresh`, empties `fresh`, and returns whether they differed. */
bool tape_update(tape *kept, tape *fresh);

/* The runs in which `now` differs from `before`, which is then brought up to date. A run is its
 * length, the bytes skipped since the last run, and its bytes; length 0 ends the list. */
void tape_changes(tape *self, uint8_t *before, const uint8_t *now, size_t size);

#endif
