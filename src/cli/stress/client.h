/* A team's client: builds its view from packets, and holds it against the server's. */
#ifndef CLI_STRESS_CLIENT_H
#define CLI_STRESS_CLIENT_H

#include "cli/stress/ledger.h"

/* Starts as all zero but for the team. */
typedef struct client {
    uint32_t team;
    sightline_view *view;
    uint8_t *packet;
    size_t capacity;
} client;

/* After every ledger_enter. Adds the frame's packet to `digest`. A client that `rejoins` throws
 * its view away, and takes a snapshot in the packet's place. */
bool client_follow(client *self, sightline_world *world, const ledger *books, bool rejoins,
                   uint64_t *digest, cli_error *error);

void client_close(client *self);

#endif
