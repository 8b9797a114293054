/* A ghost is what a team remembers of an actor that it has lost sight of. It is added when an actor
 * with SL_GHOST is hidden, and dropped when the team sees the actor again, or watches the ghost's
 * place with a sense that would find the actor.
 *
 * The fog owns one sl_ghosts, which owns the arrays that the host reads. */
#ifndef SL_FOG_TEAMS_GHOSTS_H
#define SL_FOG_TEAMS_GHOSTS_H

#include "fog/teams/actor_deltas.h"

typedef struct sl_edited_ghost {
    sightline_ghost ghost;
    bool kept; /* No command has dropped or replaced the ghost. */
} sl_edited_ghost;

typedef struct sl_team_ghosts {
    sl_output_buffer ghosts;  /* This holds `count` ghosts, in the order gained. */
    sl_output_buffer dropped; /* This holds the ghosts that the last step dropped. */
    size_t count;
    bool has_candidates; /* The step in progress may add ghosts. */
    /* If the step in progress has commands for the team's ghosts, this array has the `count` ghosts
     * and then those that were given. Otherwise it is NULL. */
    sl_edited_ghost *edited;
    size_t edited_count;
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
void sl_ghosts_roll_back(sl_ghosts *ghosts);

static inline sightline_rect sl_ghost_place(const sl_grid *grid, const sightline_ghost *ghost)
{
    return sl_body_at(grid, ghost->cell.x, ghost->cell.y, ghost->width, ghost->height);
}

/* Returns whether the team watches a cell of the ghost, with a sense that would find its actor. */
bool sl_ghost_is_watched(const sl_rules *rules, uint32_t team, const sightline_ghost *ghost);

/* Returns whether an actor of the last frame leaves a ghost if it leaves the team's sight. If so,
 * it fills in all of `*ghost` but the frame. */
bool sl_leaves_ghost(const sl_actors *actors, const sl_rules *rules, uint32_t team,
                     sightline_actor handle, sightline_ghost *ghost);

/* Returns what one ghost adds to `hash`. */
uint64_t sl_ghost_hash(uint32_t team, const sightline_ghost *ghost);

#endif
