/* What the server and the client agree on.
 *
 * A client names its team as it connects. The server sends it Sightline's packets, reliably and in
 * order, starting with a snapshot. Any message from a client asks for another snapshot. */
#ifndef EXAMPLE_COMMON_H
#define EXAMPLE_COMMON_H

#include <sightline/common.h>

enum { SIDE = 128, BITMAP_BYTES = SIDE * SIDE / 8, TEAMS = 2, UNITS = 200, DEFAULT_PORT = 7480 };

#define LOOPBACK "127.0.0.1"

/* One team's knowledge in one frame. Both sides print it, so that their logs can be compared. */
typedef struct summary {
    uint64_t frame;
    uint32_t team;
    const uint8_t *visible, *explored;
    size_t actors, ghosts, contacts;
    uint64_t sum_of_ids; /* of the actors */
} summary;

void print_summary(const summary *known);

/* Each of these ends the program with a message if things are not right. */
_Noreturn void die(const char *message);
void must(sightline_status status);
uint32_t number_of(const char *text, uint32_t least, uint32_t most);

#endif
