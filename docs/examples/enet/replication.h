/* This module turns the last frame of the game into the messages for one team. */
#ifndef EXAMPLE_REPLICATION_H
#define EXAMPLE_REPLICATION_H

#include "game.h"
#include "protocol.h"

/* These are two forms of one frame's update, and a client gets one of them. */
typedef struct team_update {
    ENetPacket *changes;  /* This is for the clients that have the team's last update. */
    ENetPacket *snapshot; /* This is for the other clients, and may be NULL. */
} team_update;

/* Encodes the team's next update, and prints its summary. The caller owns the ENet packets. */
team_update replication_encode(const game *match, uint32_t team, bool with_snapshot);

#endif
