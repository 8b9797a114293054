/* A claim is an estimate of the memory that the next step needs for the queued commands. A command
 * adds its part to a copy of the world's claim, and is refused if the budget has no room for the
 * sum. So a game hears of the shortage at the call that causes it, and its steps go on.
 *
 * A claim covers the commands that a later one cannot take back: edits, the slots of spawns, and
 * sources that stand still. Of other spawns it covers only the footprints. */
#ifndef SL_WORLD_CLAIMS_H
#define SL_WORLD_CLAIMS_H

#include "actors/actor_state.h"
#include "base/status.h"
#include "base/team_set.h"

/* A zeroed claim is empty. */
typedef struct sl_claim {
    uint64_t bytes;         /* This counts footprints and terrain. */
    uint64_t scratch_bytes; /* A worker needs this much for the widest source. */
    /* Sources may overlap, so their fog takes the lesser of these two: the sum over their windows,
     * and the whole map for each sense and team in `teams_by_sense`. */
    uint64_t window_bytes, map_bytes;
    sl_teams teams_by_sense[SIGHTLINE_MAX_SENSES];
    /* Commands edit this many tiles of explored cells, but at most the whole map of each of these
     * teams. */
    uint64_t explored_tiles;
    sl_teams exploring_teams;
    bool contacts, attachments; /* The commands need these optional columns. */
} sl_claim;

/* Adds the spawn of an actor or source. */
void sl_claim_add_spawn(sl_claim *claim, const sightline_world *world, const sl_actor_state *state);

/* Returns the claim without its columns. */
uint64_t sl_claim_total(const sl_claim *claim);

/* Returns the bytes needed to give `slots` slots all the columns of the world and of the claim. */
uint64_t sl_claim_columns(const sl_claim *claim, const sightline_world *world, size_t slots);

/* Returns SIGHTLINE_ERROR_BUDGET, with a last error that starts with `cause`, unless the budget has
 * room for the claim and for queuing `spawns` more actors or sources. */
sightline_status sl_claim_check(const sl_claim *claim, sightline_world *world, size_t spawns,
                                const char *cause);

#endif
