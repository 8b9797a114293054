/* This module writes and reads the game's messages. They travel reliably and in order on one ENet
 * channel. A client names its team in the data of its ENet connection request.
 *
 * A message starts with a byte that gives its kind. Numbers are unsigned and little-endian, and
 * their sizes in bytes are in brackets:
 *
 *   UPDATE            to a client    count (2), that many unit states, and a Sightline packet
 *   ORDER_RESULT      to a client    1 if the order was accepted, or else 0 (1)
 *   ATTACK            to the server  the attacker's wire id (8), the target's wire id (8)
 *   SNAPSHOT_REQUEST  to the server  nothing more
 *
 * A unit state is its wire id (8), x (2), y (2), health (2) and team (1). */
#ifndef EXAMPLE_PROTOCOL_H
#define EXAMPLE_PROTOCOL_H

#include <enet/enet.h>

#include "common.h"

enum {
    POSITION_SCALE = 256,     /* A position is sent in units of 1/256 of a cell. */
    MAX_MESSAGE_SIZE = 65536, /* Both hosts make ENet refuse a longer message. */
    PEER_TIMEOUT_MS = 30000,  /* Either side may pause for this long and stay connected. */
    DISCONNECT_MATCH_OVER = 1 /* The server's disconnection has this data if all was delivered. */
};

typedef enum message_kind {
    MESSAGE_UPDATE = 1,
    MESSAGE_ORDER_RESULT = 2,
    MESSAGE_ATTACK = 3,
    MESSAGE_SNAPSHOT_REQUEST = 4
} message_kind;

/* This is the state of a unit that a team sees. A health of 0 says that the team saw it die. */
typedef struct unit_state {
    uint64_t wire_id;
    uint16_t x, y, health;
    uint8_t team;
} unit_state;

/* An update holds the states and the packet of one frame, so a client gets both or neither. */
typedef struct update_message {
    unit_state states[UNIT_COUNT];
    size_t state_count;
    const uint8_t *packet;
    size_t packet_size;
} update_message;

typedef struct attack_message {
    uint64_t attacker, target;
} attack_message;

typedef struct game_message {
    message_kind kind;
    union {
        update_message update;
        bool accepted;
        attack_message attack;
    };
} game_message;

/* Returns a new reliable ENet packet that holds the message. */
ENetPacket *message_write(const game_message *message);

/* Reads a message, and returns false if it is malformed. Untrusted bytes are safe. An update's
 * `packet` points into `bytes`, and is left for sightline_view_apply to check. */
bool message_read(const uint8_t *bytes, size_t size, game_message *message);

/* Sends the message to one peer, or drops it if that peer is not connected. */
void message_send(ENetPeer *peer, const game_message *message);

#endif
