/* The server's side of the network: packets that tell a team's clients what the team knows, and no
 * more. view.h reads them.
 *
 * Each call here is [team]: as [frame], but one thread at a time for each team. From a team's first
 * call on, the world keeps ids for it. The team's first call after a step or refresh brings them up
 * to date, and may allocate; if that fails, nothing has changed and it can be tried again. Without
 * such a call, the next step does that work. */
#ifndef SIGHTLINE_WIRE_H
#define SIGHTLINE_WIRE_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* [team] The room in bytes that sightline_wire_encode needs until the next step or refresh. */
SIGHTLINE_API sightline_status sightline_wire_bound(sightline_world *world, uint32_t team,
                                                    size_t *bound);

/* [team] Writes the packet of the last step or refresh, and sets `*size`. Send one for each, in
 * order. It holds only the changes, unless no packet was written for the team for the step or
 * refresh before, or the world was just loaded: then it is a snapshot.
 *
 * If `capacity` is below the bound, nothing is written, `*size` is the bound, and the result is
 * SIGHTLINE_ERROR_BUFFER. `packet` may be NULL if `capacity` is 0. */
SIGHTLINE_API sightline_status sightline_wire_encode(sightline_world *world, uint32_t team,
                                                     void *packet, size_t capacity, size_t *size);

/* [team] The same two for a snapshot: all that the team knows, for a client that joins late or has
 * missed a packet. That client goes on with the packet of the next step or refresh. */
SIGHTLINE_API sightline_status sightline_wire_snapshot_bound(sightline_world *world, uint32_t team,
                                                             size_t *bound);
SIGHTLINE_API sightline_status sightline_wire_snapshot(sightline_world *world, uint32_t team,
                                                       void *packet, size_t capacity, size_t *size);

/* A team knows actors by ids of its own, which count up from 1 and are never used again. An actor
 * gets a new one each time that it is shown, and leaves it to its ghost. */

/* [team] The id of an actor that the team sees. For any other, SIGHTLINE_ERROR_HANDLE and 0. */
SIGHTLINE_API sightline_status sightline_wire_id(sightline_world *world, uint32_t team,
                                                 sightline_actor actor, uint64_t *id);

/* [team] The actor that the team sees under an id, which may be any number that a client sent.
 * If `ghost` is not NULL, ghosts are found too and it says which this is; a ghost's handle may be
 * stale. For any other id, SIGHTLINE_ERROR_HANDLE and a null handle. */
SIGHTLINE_API sightline_status sightline_wire_actor(sightline_world *world, uint32_t team,
                                                    uint64_t id, sightline_actor *actor,
                                                    bool *ghost);

#ifdef __cplusplus
}
#endif
#endif
