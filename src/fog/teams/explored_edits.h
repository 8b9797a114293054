/* Applies the commands that explore or unexplore part of a team's map, or give it another team's.
 *
 * The merge phase reduces each team's commands to masks of the cells that become explored and
 * unexplored. The publish phase applies those to the fog, after the changes of sight and the
 * resets, and writes the explored deltas. A team with such commands is its own leader for that
 * step.
 *
 * The fog owns one sl_explored_edits, which starts zeroed and owns its arrays. */
#ifndef SL_FOG_TEAMS_EXPLORED_EDITS_H
#define SL_FOG_TEAMS_EXPLORED_EDITS_H

#include "base/list.h"
#include "fog/teams/cell_visibility.h"
#include "fog/teams/team_command.h"

typedef struct sl_explored_edits {
    sl_output_buffer output; /* This holds the deltas of all teams, one team after the other. */

    /* The members below describe the step in progress. */
    sl_list tiles;   /* These are the edited tiles of all teams. */
    uint64_t *order; /* These sort words list the tiles by team, and then by tile index. */
    /* These teams have every cell explored, and lose some. So their tiles must be filled first. */
    sl_teams teams_to_fill;
} sl_explored_edits;

void sl_explored_edits_destroy(sl_explored_edits *edits, sl_memory *memory);

/* Returns the most bytes that a step needs for commands that edit that many tiles. */
uint64_t sl_explored_edits_bytes(uint64_t tiles);

/* Works out the edits of the `teams_to_edit` of `cells`, and makes room for them. */
sightline_status sl_explored_edits_plan(sl_explored_edits *edits, sl_cell_visibility *cells,
                                        sl_team_commands commands);

/* Changes the cells, which must be published already, and lists the changes in each team's entry of
 * `deltas`. It adds the teams that have any to `teams_with_deltas`. */
void sl_explored_edits_publish(sl_explored_edits *edits, sl_cell_visibility *cells,
                               sightline_deltas *deltas, sl_teams *teams_with_deltas);

/* Discards the plan of a failed step. */
void sl_explored_edits_roll_back(sl_explored_edits *edits, sl_memory *memory);

#endif
