#include "protocol.h"

#include <string.h>

enum { STATE_SIZE = 15, LONGEST_FIXED_SIZE = 17 };

typedef struct byte_reader {
    const uint8_t *next;
    size_t left;
    bool overrun;
} byte_reader;

/* Writes a number of `size` bytes, and advances the cursor. */
static void put(uint8_t **cursor, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        *(*cursor)++ = (uint8_t)(value >> (8 * i));
    }
}

/* Reads a number of `size` bytes. Past the end, it returns 0 and sets `overrun`. */
static uint64_t get(byte_reader *reader, size_t size)
{
    if (size > reader->left) {
        reader->overrun = true;
        return 0;
    }
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint64_t)*reader->next++ << (8 * i);
    }
    reader->left -= size;
    return value;
}

static void write_update(uint8_t **cursor, const update_message *update)
{
    put(cursor, update->state_count, 2);
    for (size_t i = 0; i < update->state_count; i++) {
        const unit_state *state = &update->states[i];
        put(cursor, state->wire_id, 8);
        put(cursor, state->x, 2);
        put(cursor, state->y, 2);
        put(cursor, state->health, 2);
        put(cursor, state->team, 1);
    }
    memcpy(*cursor, update->packet, update->packet_size);
    *cursor += update->packet_size;
}

static bool read_update(byte_reader *reader, update_message *update)
{
    update->state_count = (size_t)get(reader, 2);
    if (update->state_count > UNIT_COUNT) {
        return false;
    }
    for (size_t i = 0; i < update->state_count; i++) {
        unit_state *state = &update->states[i];
        state->wire_id = get(reader, 8);
        state->x = (uint16_t)get(reader, 2);
        state->y = (uint16_t)get(reader, 2);
        state->health = (uint16_t)get(reader, 2);
        state->team = (uint8_t)get(reader, 1);
        if (state->x >= MAP_SIZE * POSITION_SCALE || state->y >= MAP_SIZE * POSITION_SCALE ||
            state->team >= PLAYER_COUNT) {
            return false;
        }
    }
    update->packet = reader->next;
    update->packet_size = reader->left;
    return !reader->overrun;
}

ENetPacket *message_write(const game_message *message)
{
    size_t capacity = LONGEST_FIXED_SIZE;
    if (message->kind == MESSAGE_UPDATE) {
        capacity += message->update.state_count * STATE_SIZE + message->update.packet_size;
    }
    ENetPacket *packet = allocated(enet_packet_create(NULL, capacity, ENET_PACKET_FLAG_RELIABLE));
    uint8_t *cursor = packet->data;
    put(&cursor, message->kind, 1);
    switch (message->kind) {
    case MESSAGE_UPDATE: write_update(&cursor, &message->update); break;
    case MESSAGE_ORDER_RESULT: put(&cursor, message->accepted, 1); break;
    case MESSAGE_ATTACK:
        put(&cursor, message->attack.attacker, 8);
        put(&cursor, message->attack.target, 8);
        break;
    case MESSAGE_SNAPSHOT_REQUEST: break;
    }
    enet_packet_resize(packet, (size_t)(cursor - packet->data));
    return packet;
}

bool message_read(const uint8_t *bytes, size_t size, game_message *message)
{
    byte_reader reader = {.next = bytes, .left = size};
    message->kind = (message_kind)get(&reader, 1);
    switch (message->kind) {
    case MESSAGE_UPDATE: return read_update(&reader, &message->update);
    case MESSAGE_ORDER_RESULT: message->accepted = get(&reader, 1) != 0; break;
    case MESSAGE_ATTACK:
        message->attack.attacker = get(&reader, 8);
        message->attack.target = get(&reader, 8);
        break;
    case MESSAGE_SNAPSHOT_REQUEST: break;
    default: return false;
    }
    return !reader.overrun && reader.left == 0;
}

void message_send(ENetPeer *peer, const game_message *message)
{
    ENetPacket *packet = message_write(message);
    if (enet_peer_send(peer, 0, packet) != 0) {
        enet_packet_destroy(packet);
    }
}
