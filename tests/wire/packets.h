/* Packets and views for tests, and the check that holds a view to its server. */
#ifndef TESTS_WIRE_PACKETS_H
#define TESTS_WIRE_PACKETS_H

#include <sightline/sightline.h>

typedef struct packet {
    uint8_t *bytes;
    size_t size;
} packet;

/* Both write into just the room that the bound asks for. Free `bytes`. */
packet packet_of(sightline_world *world, uint32_t team);
packet snapshot_of(sightline_world *world, uint32_t team);

bool packet_is_snapshot(packet it);

/* A copy of the bytes, with a checksum after them. */
packet packet_sealed(const uint8_t *body, size_t size);

/* Frees both. */
void assert_same_packets(packet one, packet other);

/* Applies the packet, which must succeed, and frees it. */
void deliver(sightline_view *view, packet it);

sightline_view *view_for(const sightline_world *world, uint32_t team);
sightline_view_state state_of(const sightline_view *view);

/* A hash of all that the view lets one read. */
uint64_t view_hash(const sightline_view *view, uint32_t height);

void assert_view_is_the_servers(const sightline_view *view, sightline_world *world, uint32_t team);

#endif
