/* This module is the server's side of the network. It accepts clients, passes their orders to the
 * game, and sends each of them its team's updates. */
#ifndef EXAMPLE_CONNECTIONS_H
#define EXAMPLE_CONNECTIONS_H

#include "replication.h"

enum {
    MAX_CLIENTS = 32,
    UPDATE_INTERVAL = 3, /* The clients get an update every this many frames. */
    SPECTATOR_DELAY = 60 /* Spectators are this many frames behind. */
};

enum { DELAYED_UPDATES = SPECTATOR_DELAY / UPDATE_INTERVAL };

typedef struct client_slot {
    bool connected, needs_snapshot;
    uint32_t team;
} client_slot;

typedef struct connections {
    ENetHost *host;
    client_slot clients[MAX_CLIENTS]; /* Entry i belongs to host->peers[i]. */
    /* This ring buffer holds the spectators' updates that are not due yet. An unused entry is all
     * NULL. */
    team_update delayed[DELAYED_UPDATES];
    size_t oldest_delayed;
} connections;

void connections_open(connections *network, const char *ip, uint16_t port);

/* Waits up to that long for one network event, and handles it. */
void connections_poll(connections *network, game *match, uint32_t milliseconds);

/* Sends the last frame to the players, and the update that is due to the spectators. While the
 * match runs, call it once every UPDATE_INTERVAL frames. */
void connections_send_updates(connections *network, const game *match);

/* Drops the updates that the spectators have not had yet. Call it after a restore, when those are
 * of frames that the players have yet to play again. */
void connections_drop_delayed(connections *network);

/* Sends the spectators the rest of the match, waits until every client has acknowledged all its
 * messages or has timed out, and closes the socket. */
void connections_close(connections *network);

#endif
