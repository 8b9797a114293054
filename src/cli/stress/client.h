/* A simulated client of one team. It builds a view from the team's packets, and compares the view
 * with what the server knows. The client owns its view and its packet buffer. */
#ifndef CLI_STRESS_CLIENT_H
#define CLI_STRESS_CLIENT_H

#include "cli/stress/delta_checker.h"

/* A client starts as all zero except for `team`. */
typedef struct stress_client {
    uint32_t team;
    sightline_view *view;
    uint8_t *packet;
    size_t capacity;
} stress_client;

/* Applies the frame's packet, adds it to `digest`, and checks the view. Call it after every
 * delta_checker_add_frame. A client that `rejoins` starts a new view from a snapshot instead. */
bool stress_client_update(stress_client *self, sightline_world *world, const delta_checker *checker,
                          bool rejoins, uint64_t *digest, cli_error *error);

void stress_client_close(stress_client *self);

#endif
