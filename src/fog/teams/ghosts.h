/* What each team remembers of actors that it no longer sees. */
#ifndef SL_FOG_TEAMS_GHOSTS_H
#define SL_FOG_TEAMS_GHOSTS_H

#include "fog/teams/actor_deltas.h"

typedef struct sl_team_ghosts {
    sl_output_buffer ghosts, dropped;
    size_t count;
    bool growing; /* in the frame being made */
} sl_team_ghosts;

typedef struct sl_ghosts {
    const sl_actor_deltas *reports;
    sl_team_ghosts *by_team; /* by team */
    size_t total;            /* with those that this frame may add */
    uint64_t hash;
} sl_ghosts;

void sl_ghosts_destroy(sl_ghosts *ghosts);

/* After sl_reports_plan. */
sightline_status sl_ghosts_plan(sl_ghosts *ghosts);

/* After the cells and reports are published, and while the actors are still those of `last`. */
void sl_ghosts_publish(sl_ghosts *ghosts, sl_dispatcher *dispatcher, sightline_deltas *deltas,
                       uint64_t last);

/* What one ghost adds to `hash`. */
uint64_t sl_ghost_hash(uint32_t team, const sightline_ghost *ghost);

#endif
