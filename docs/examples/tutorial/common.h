/* The server and the client share these definitions. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sightline/sightline.h>

enum { MAP_SIZE = 32, PLAYER_TEAM = 0, UNIT_COUNT = 2 };

/* The server sends this message once a frame. */
typedef struct frame_message {
    size_t packet_size, unit_count;
    uint8_t packet[1024];
    uint64_t wire_ids[UNIT_COUNT];
    sightline_point positions[UNIT_COUNT];
} frame_message;

static void check(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        fprintf(stderr, "%s\n", sightline_last_error());
        exit(EXIT_FAILURE);
    }
}
