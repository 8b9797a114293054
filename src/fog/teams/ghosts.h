/* A ghost is what a team remembers of an actor that it has lost sight of. It is added when an actor
 * with SL_GHOST is hidden, and dropped when the team sees the actor again, or watches the ghost's
 * place with a sense that would find the actor.
 *
 * The fog owns one sl_ghosts, which owns the arrays that the host reads. */
#ifndef SL_FOG_TEAMS_GHOSTS_H
#define SL_FOG_TEAMS_GHOSTS_H

#include "fog/teams/actor_deltas.h"

typedef struct sl_team_ghosts {
    sl_output_buffer ghosts;  /* This holds `count` ghosts, oldest first. */
    sl_output_buffer dropped; /* This holds the ghosts that the last step dropped. */
    size_t count;
    bool has_candidates; /* The step in progress may add ghosts. */
} sl_team_ghosts;

typedef struct sl_ghosts {
    sl_memory *memory;
    uint32_t team_count;
    sl_team_ghosts *by_team;
    uint64_t hash; /* This is the sum of sl_ghost_hash over all ghosts. */

    /* The members below describe the step in progress. */
    size_t planned_count;   /* This counts ghosts and candidates. At 0, publishing does nothing. */
    sl_teams planned_teams; /* These teams have a ghost or a candidate. */
    bool coverage_changed;  /* Some team may watch other cells than before, with any sense. */
} sl_ghosts;

/* `ghosts` must be zero, and can be destroyed whatever the result. */
sightline_status sl_ghosts_create(sl_ghosts *ghosts, sl_memory *memory, uint32_t team_count);
void sl_ghosts_destroy(sl_ghosts *ghosts);

/* Makes room for the ghosts that the planned actor deltas may add. */
sightline_status sl_ghosts_plan(sl_ghosts *ghosts, const sl_actor_deltas *actor_deltas,
                                bool coverage_changed);

/* Drops and adds ghosts, and lists them in each team's entry of `deltas`. It adds the teams that
 * may have such lists to `teams_with_deltas`. The cells and the actor deltas must be published
 * already, and the actors' `now` must still be that of `last_frame`. */
void sl_ghosts_publish(sl_ghosts *ghosts, sl_dispatcher *dispatcher,
                       const sl_actor_visibility *visibility, const sl_rules *rules,
                       sightline_deltas *deltas, sl_teams *teams_with_deltas, uint64_t last_frame);

/* Discards the plan of a failed step. */
static inline void sl_ghosts_roll_back(sl_ghosts *ghosts)
{
    ghosts->planned_count = 0;
}

/* Returns what one ghost adds to `hash`. */
uint64_t sl_ghost_hash(uint32_t team, const sightline_ghost *ghost);

#endif
