/* Applies the commands that drop a team's ghosts, or give it another team's, to a copy of its
 * ghosts. Publishing the ghosts (ghosts.h) then takes the result from that copy. */
#ifndef SL_FOG_TEAMS_GHOST_EDITS_H
#define SL_FOG_TEAMS_GHOST_EDITS_H

#include "fog/teams/ghosts.h"
#include "fog/teams/team_command.h"

/* Fills in `edited` for each team that has such commands. The actors must be evaluated, and `rules`
 * are those of the new frame. */
sightline_status sl_ghost_edits_plan(sl_ghosts *ghosts, const sl_actor_visibility *visibility,
                                     const sl_rules *rules, sl_team_commands commands);

#endif
