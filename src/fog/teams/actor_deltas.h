/* Turns changed visibility into each team's lists of actors, in order of spawning. Each job has a
 * share of the ranks: it first counts its entries in every list, and later writes them. */
#ifndef SL_FOG_TEAMS_ACTOR_DELTAS_H
#define SL_FOG_TEAMS_ACTOR_DELTAS_H

#include "fog/teams/actor_visibility.h"
#include "fog/teams/cell_visibility.h"

typedef enum sl_list_kind {
    SL_LIST_SHOWN,
    SL_LIST_HIDDEN,
    SL_LIST_GAINED,
    SL_LIST_LOST,
    SL_LIST_HAUNTING, /* only counted: the hidden ones that may leave a ghost */
    SL_LIST_KINDS
} sl_list_kind;

typedef struct sl_actor_deltas {
    sl_actor_visibility *visibility;
    const sl_cell_visibility *cells;
    sl_output_buffer output;
    uint64_t hash;

    /* Of the frame being made. */
    uint32_t jobs, grain;
    size_t stride;   /* between two jobs' tallies */
    size_t *tallies; /* by job, team and kind; after the last job's come the totals */
} sl_actor_deltas;

void sl_reports_destroy(sl_actor_deltas *reports);

/* Counts the lists, and makes room for them. */
sightline_status sl_reports_plan(sl_actor_deltas *reports, sl_dispatcher *dispatcher);

static inline size_t sl_reports_total(const sl_actor_deltas *reports, uint32_t team,
                                      sl_list_kind kind)
{
    return reports->jobs == 0 ? 0
                              : reports->tallies[reports->jobs * reports->stride +
                                                 (size_t)team * SL_LIST_KINDS + kind];
}

/* Writes the lists, points the entries of `deltas` at them, adds their teams to `reported`, and
 * publishes the visibility. The cells and actors must still be the last frame's. */
void sl_reports_publish(sl_actor_deltas *reports, sl_dispatcher *dispatcher,
                        sightline_deltas *deltas, sl_teams *reported);

/* What one actor's visibility add to `hash`. */
uint64_t sl_reports_hash_actor(const sl_actor_visibility *visibility, uint32_t slot);

#endif
