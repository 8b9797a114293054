/* This header is the server's side of the network. It encodes packets that tell a team's clients
 * what the team knows, and nothing more. view.h decodes them. The caller owns the packet buffers
 * and the transport, which must deliver each packet once and in order.
 *
 * From the first of these calls for a team, the world keeps wire ids for that team. They take about
 * 60 bytes for each actor that the team sees, plus scratch memory for its busiest frame, under the
 * world's budget. The team's first call after a step or refresh updates the ids, and may allocate.
 * If that fails, nothing has changed, and the call can be tried again. If none of these calls is
 * made for the team in a frame, the next step updates its ids. */
#ifndef SIGHTLINE_WIRE_H
#define SIGHTLINE_WIRE_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* [team] Sets `*bound` to the capacity in bytes that sightline_wire_encode needs for this team,
 * until the next step or refresh. */
SIGHTLINE_API sightline_status sightline_wire_bound(sightline_world *world, uint32_t team,
                                                    size_t *bound);

/* [team] Writes the team's packet for the last step or refresh, and sets `*size` to its length.
 * Send one packet for each step and each refresh. The packet normally holds only the changes. It is
 * a snapshot if no packet was written for this team for the step or refresh before, or if the world
 * was just loaded.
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
 * or has missed a packet. That client continues with the packet of the next step or refresh. */
SIGHTLINE_API sightline_status sightline_wire_snapshot(sightline_world *world, uint32_t team,
                                                       void *packet, size_t capacity, size_t *size);

/* A team's clients know actors by wire ids, which count up from 1 for each team and are never
 * reused. An actor gets a new wire id each time that it is shown, and keeps it while it stays
 * visible. If it leaves a ghost, the ghost takes over the id. */

/* [team] Gets the wire id under which to send the actor's state to the team. If the team does not
 * see the actor, the call sets `*id` to 0 and returns SIGHTLINE_ERROR_HANDLE. */
SIGHTLINE_API sightline_status sightline_wire_id(sightline_world *world, uint32_t team,
                                                 sightline_actor actor, uint64_t *id);

/* [team] Gets the actor that the team sees under a wire id. An untrusted id from a client is safe:
 * for one that names nothing visible, the call sets `*actor` to null and returns
 * SIGHTLINE_ERROR_HANDLE. If `ghost` is not NULL, the call also finds ghosts, and `*ghost` tells
 * whether it found one. A ghost's handle may be stale. */
SIGHTLINE_API sightline_status sightline_wire_actor(sightline_world *world, uint32_t team,
                                                    uint64_t id, sightline_actor *actor,
                                                    bool *ghost);

#ifdef __cplusplus
}
#endif
#endif
