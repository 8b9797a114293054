/* This header holds what the example server and client share: constants, logging and errors.
 *
 * A client names its team as it connects. The server sends it Sightline's packets, reliably and in
 * order, starting with a snapshot. Any message from a client asks for another snapshot. */
#ifndef EXAMPLE_COMMON_H
#define EXAMPLE_COMMON_H

#include <sightline/common.h>

enum {
    MAP_SIZE = 128,
    BITMAP_BYTES = MAP_SIZE * MAP_SIZE / 8,
    TEAM_COUNT = 2,
    UNIT_COUNT = 200,
    DEFAULT_PORT = 7480
};

#define LOOPBACK "127.0.0.1"

/* This describes what one team knows in one frame. The server and the client both print it, so that
 * their logs can be compared. */
typedef struct frame_summary {
    uint64_t frame;
    uint32_t team;
    const uint8_t *visible, *explored;
    size_t actor_count, ghost_count, contact_count;
    uint64_t wire_id_sum; /* This is the sum of the wire ids of the visible actors. */
} frame_summary;

void print_summary(const frame_summary *known);

/* Prints the message and ends the program. */
_Noreturn void die(const char *message);

/* Ends the program unless the status is SIGHTLINE_OK. */
void check(sightline_status status);

/* Returns the whole number in `text`, and ends the program unless it is from `min` to `max`. */
uint32_t parse_number(const char *text, uint32_t min, uint32_t max);

#endif
