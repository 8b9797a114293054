/* This header is the server's side of the network. It encodes packets that tell a team's clients
 * what the team knows, and nothing more. view.h decodes them. The caller owns the packet buffers
 * and the transport, which must deliver each packet once and in order.
 *
 * From the first of these calls for a team, the world keeps what that team's clients were last
 * told, under the world's budget. That takes about 80 bytes for each actor that the team knows, and
 * 50 more with sightline_wire_get. A team that is skipped also keeps its net changes, which do not
 * grow with time. The team's first calls after a step or refresh may
 * allocate. If one fails, it can be tried again. */
#ifndef SIGHTLINE_WIRE_H
#define SIGHTLINE_WIRE_H

#include <sightline/common.h>
#include <sightline/teams.h>

#ifdef __cplusplus
extern "C" {
#endif

/* [team] Sets `*bound` to the capacity in bytes that sightline_wire_encode needs for this team,
 * until the next step or refresh. */
SIGHTLINE_API sightline_status sightline_wire_bound(sightline_world *world, uint32_t team,
                                                    size_t *bound);

/* [team] Writes the team's next packet, and sets `*size` to its length. Send it to all the team's
 * clients. Call it as often or as seldom as you like: the packet holds the net changes since the
 * team's last packet. Until the next step or refresh, another call gives the same packet again.
 *
 * The packet is a snapshot if it is the team's first, or its first since a load. After more than 64
 * frames without a packet, it is a snapshot if that is smaller.
 *
 * If `capacity` is below the bound, the call writes nothing, sets `*size` to the bound, and returns
 * SIGHTLINE_ERROR_BUFFER. `packet` may be NULL if `capacity` is 0. */
SIGHTLINE_API sightline_status sightline_wire_encode(sightline_world *world, uint32_t team,
                                                     void *packet, size_t capacity, size_t *size);

/* [team] Sets `*bound` to the capacity in bytes that sightline_wire_snapshot needs for this
 * team. */
SIGHTLINE_API sightline_status sightline_wire_snapshot_bound(sightline_world *world, uint32_t team,
                                                             size_t *bound);

/* [team] Writes a snapshot, which holds all that the team knows, and treats the buffer as
 * sightline_wire_encode does. Send it in place of this frame's packet to a client that joins late
 * or has missed a packet. That client continues with the team's next packet.
 *
 * If you also encode the team's packet, before or after it and with no step or refresh between, the
 * other clients are not affected. Otherwise the snapshot counts as a packet that they did not get:
 * the team's next packet is a snapshot too, and the changes of sightline_wire_get start from it. */
SIGHTLINE_API sightline_status sightline_wire_snapshot(sightline_world *world, uint32_t team,
                                                       void *packet, size_t capacity, size_t *size);

/* A team's clients know actors by wire ids, which are above 0 and below 2^53. An id never names a
 * second actor. An actor gets a new id when it is shown, and keeps it while the team knows that it
 * is the same: its ghost or its tracked contact takes the id over, and gives it back when the actor
 * is seen again. An actor that has both gets its ghost's.
 *
 * In a new world the ids count up from 1. A load keeps the saved ids, and goes on from a random
 * number, so that an id that was given after the save names nobody. */

/* An entry names one actor, ghost or tracked contact by its handle and both ids. */
typedef struct sightline_wire_entry {
    sightline_actor actor; /* The handle is stale if the actor was removed. */
    uint64_t game_id;      /* This is the `id` of the actor's options. Keep it from clients. */
    uint64_t wire_id;      /* A view calls this `id`. */
    uint32_t type; /* This is the type that the clients are told, which is 0 for a contact. */
    /* The reason is ENTERED or LEFT, unless an actor of `gained` or `lost` spawned or was removed
     * in the team's sight. One that went out of sight first has LEFT, whatever came of it later. */
    sightline_reason reason;
} sightline_wire_entry;

/* Each list is ordered by wire id. `tracked` has the contacts of a world with `tracked_contacts`.
 */
typedef struct sightline_wire_lists {
    const sightline_wire_entry *actors, *ghosts, *tracked;
    size_t actor_count, ghost_count, tracked_count;
} sightline_wire_lists;

/* The arrays of the state are valid until the next step, end or refresh. */
typedef struct sightline_wire_state {
    /* These lists have the ids of a view that has applied this frame's packet, in the same order.
     */
    sightline_wire_lists known;
    /* These lists hold the net changes since the team's last packet before this frame, so an actor
     * that came and went in between is in neither. An actor that changes its type, a ghost that is
     * renewed and a contact that moves are in both, under one id. Up to the team's first packet,
     * and to its first since a load, all that it knows is gained and nothing is lost. So encode a
     * packet straight after a load, if no death may go unreported. */
    sightline_wire_lists gained, lost;
} sightline_wire_state;

/* [team] Gets every id that the team's clients know, and what this frame's packet changes. It gives
 * the same before and after sightline_wire_encode, and may be called in frames without a packet. */
SIGHTLINE_API sightline_status sightline_wire_get(sightline_world *world, uint32_t team,
                                                  sightline_wire_state *state);

/* [team] Gets the wire id under which to send the actor's state to the team. If the team does not
 * see the actor, the call sets `*id` to 0 and returns SIGHTLINE_ERROR_HANDLE. */
SIGHTLINE_API sightline_status sightline_wire_id(sightline_world *world, uint32_t team,
                                                 sightline_actor actor, uint64_t *id);

/* [team] Gets the actor that the team sees, or has as a tracked contact, under a wire id. An
 * untrusted id from a client is safe: for one that names neither, the call sets `*actor` to null
 * and returns SIGHTLINE_ERROR_HANDLE. If `ghost` is not NULL, the call also finds ghosts, and
 * `*ghost` tells whether it found one. A ghost's handle may be stale. sightline_team_sees_actor
 * tells a visible actor from a contact. */
SIGHTLINE_API sightline_status sightline_wire_actor(sightline_world *world, uint32_t team,
                                                    uint64_t id, sightline_actor *actor,
                                                    bool *ghost);

#ifdef __cplusplus
}
#endif
#endif
