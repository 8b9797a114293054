/* These helpers make packets and views for tests, and check that a view equals what its server
 * knows. The caller frees a packet's `bytes`, unless a helper says that it does. */
#ifndef TESTS_WIRE_PACKETS_H
#define TESTS_WIRE_PACKETS_H

#include <sightline/sightline.h>

typedef struct packet {
    uint8_t *bytes;
    size_t size;
} packet;

/* These two functions encode into a buffer of exactly the bound, so that a sanitizer sees any
 * overrun. */
packet packet_of(sightline_world *world, uint32_t team);
packet snapshot_of(sightline_world *world, uint32_t team);

bool packet_is_snapshot(packet input);

/* Returns a copy of the bytes, followed by their checksum. */
packet packet_sealed(const uint8_t *body, size_t size);

/* Checks that two packets are equal, and frees both. */
void assert_same_packets(packet one, packet other);

/* Applies the packet, which must succeed, and frees it. */
void deliver(sightline_view *view, packet input);

sightline_view *view_for(const sightline_world *world, uint32_t team);
sightline_view_state state_of(const sightline_view *view);

/* Returns a hash of everything that can be read from the view. */
uint64_t view_hash(const sightline_view *view, uint32_t height);

sightline_wire_state ids_of(sightline_world *world, uint32_t team);

/* Checks the view against the team's fog, and against the `known` of sightline_wire_get. */
void assert_view_is_the_servers(const sightline_view *view, sightline_world *world, uint32_t team);

/* Checks that the view's `gained` and `lost` are those of sightline_wire_get. */
void assert_changes_are_the_servers(const sightline_view *view, sightline_world *world,
                                    uint32_t team);

#endif
