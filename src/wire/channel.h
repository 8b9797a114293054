/* A channel is what the server remembers between one team's packets. The team's first call of
 * <sightline/wire.h> creates it, and the world owns it from then on, as that team's hook.
 *
 * For each revision of the world, a channel goes through these stages, as far as it is asked to:
 *
 *   update   notes the deltas. If no call does that, the next step does it through the hook.
 *   list     gives out the new ids, and lists the net changes since the last packet.
 *   prepare  writes the bytes of a packet, which are kept until the next revision.
 *   send     makes this revision the one from which later changes count. */
#ifndef SL_WIRE_CHANNEL_H
#define SL_WIRE_CHANNEL_H

#include "wire/encode_cells.h"
#include "wire/id_lists.h"

typedef struct sl_packet {
    uint8_t *bytes;
    size_t size; /* The size is 0 until the packet is prepared. */
} sl_packet;

typedef struct sl_channel {
    sl_team_hook hook; /* The hook comes first, so that its address is the channel's. */
    bool started;      /* The ids and the cells are at the hook's revision. */
    sl_team_ids ids;
    sl_id_lists lists;
    sl_cell_encoder cells;
    uint64_t packet_count, frame_of_last_packet;
    bool can_send_changes; /* The clients have had every packet up to this revision. */

    /* The members below describe the hook's revision. */
    bool listed;      /* `lists` is up to date. */
    bool counted;     /* A packet or a snapshot was handed out, and `packet_count` includes it. */
    bool sent_to_all; /* The packet for all the team's clients was handed out. */
    sl_packet changes, snapshot;
    const sl_packet *chosen; /* This is the packet for all the clients, once it is prepared. */
} sl_channel;

/* Gets the team's channel, which it creates if there is none, and updates it. */
sightline_status sl_channel_open(sightline_world *world, uint32_t team, sl_channel **channel);

/* Returns the team's channel, which may be out of date, or NULL if the team has none. */
sl_channel *sl_channel_of(const sightline_world *world, uint32_t team);

/* Brings `lists` up to date. */
sightline_status sl_channel_list(sl_channel *channel);

/* Prepares a snapshot, or the packet for all the team's clients, which may be one too. */
sightline_status sl_channel_prepare(sl_channel *channel, bool snapshot, const sl_packet **packet);

/* Notes that the packet that was prepared with this `snapshot` has been handed out. */
void sl_channel_send(sl_channel *channel, bool snapshot);

#endif
