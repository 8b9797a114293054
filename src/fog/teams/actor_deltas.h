/* Turns the changes in the actors' visibility into each team's lists of actor deltas, in the order
 * of spawning. Each job has a range of spawn indices. Planning counts the job's entries in every
 * list, and publishing writes them to their final places, so any thread count gives the same lists.
 *
 * The fog owns one sl_actor_deltas, which owns the array that the host reads. */
#ifndef SL_FOG_TEAMS_ACTOR_DELTAS_H
#define SL_FOG_TEAMS_ACTOR_DELTAS_H

#include "fog/teams/actor_visibility.h"
#include "fog/teams/cell_visibility.h"

/* Each team has one list of each kind. A list of losses directly follows its list of gains. The
 * values of the kinds enter the world's hash, so they must not change. */
typedef enum sl_list_kind {
    SL_LIST_SHOWN,
    SL_LIST_HIDDEN,
    SL_LIST_CONTACTS_GAINED,
    SL_LIST_CONTACTS_LOST,
    SL_LIST_GHOST_CANDIDATES, /* Hidden actors that may leave a ghost are only counted. */
    SL_LIST_KINDS
} sl_list_kind;

typedef struct sl_actor_deltas {
    sl_memory *memory;
    uint32_t team_count;
    sl_output_buffer output; /* This holds all the lists, one after the other. */
    uint64_t hash;           /* This is the sum of sl_actor_visibility_hash over all slots. */

    /* The members below describe the step in progress. `job_count` is 0 if no actor changed. */
    uint32_t job_count, grain;
    /* This table has a row for each job, with an entry for each team and kind. After planning, an
     * entry is the job's write position in that list. One more row holds the lists' lengths. */
    size_t *cursors;
    size_t row_stride;
} sl_actor_deltas;

void sl_actor_deltas_destroy(sl_actor_deltas *lists);

/* Counts the entries of every list, and makes room for them. */
sightline_status sl_actor_deltas_plan(sl_actor_deltas *lists, sl_dispatcher *dispatcher,
                                      const sl_actor_visibility *visibility);

/* Returns the planned length of one list. */
static inline size_t sl_actor_deltas_length(const sl_actor_deltas *lists, uint32_t team,
                                            sl_list_kind kind)
{
    SL_ASSERT(team < lists->team_count);
    size_t list = (size_t)team * SL_LIST_KINDS + kind;
    return lists->job_count == 0 ? 0 : lists->cursors[lists->job_count * lists->row_stride + list];
}

/* Writes the lists, points each team's entry of `deltas` at them, and adds the teams that have any
 * to `teams_with_deltas`. It also publishes the visibility. The cells and the actors' `now` must
 * still be those of the last frame. */
void sl_actor_deltas_publish(sl_actor_deltas *lists, sl_dispatcher *dispatcher,
                             sl_actor_visibility *visibility, const sl_cell_visibility *cells,
                             sightline_deltas *deltas, sl_teams *teams_with_deltas);

/* Discards the plan of a failed step. */
static inline void sl_actor_deltas_roll_back(sl_actor_deltas *lists)
{
    lists->job_count = 0;
}

/* Returns what one slot adds to `hash` in the last frame. */
uint64_t sl_actor_visibility_hash(const sl_actor_visibility *visibility, uint32_t slot);

#endif
