/* Turns changed verdicts into each team's lists of actors, in order of spawning. Each job has a
 * share of the ranks: it first counts its entries in every list, and later writes them. */
#ifndef SL_FOG_REPORTS_H
#define SL_FOG_REPORTS_H

#include "fog/cells.h"
#include "fog/verdicts.h"

typedef enum sl_list_kind {
    SL_LIST_SHOWN,
    SL_LIST_HIDDEN,
    SL_LIST_GAINED,
    SL_LIST_LOST,
    SL_LIST_HAUNTING, /* only counted: the hidden ones that may leave a ghost */
    SL_LIST_KINDS
} sl_list_kind;

typedef struct sl_reports {
    sl_verdicts *verdicts;
    const sl_cells *cells;
    sl_output_buffer deltas;
    uint64_t hash;

    /* Of the frame being made. */
    uint32_t jobs, grain;
    size_t stride;   /* between two jobs' tallies */
    size_t *tallies; /* by job, team and kind; after the last job's come the totals */
} sl_reports;

void sl_reports_destroy(sl_reports *reports);

/* Counts the lists, and makes room for them. */
sightline_status sl_reports_plan(sl_reports *reports, sl_dispatcher *dispatcher);

static inline size_t sl_reports_total(const sl_reports *reports, uint32_t team, sl_list_kind kind)
{
    return reports->jobs == 0 ? 0
                              : reports->tallies[reports->jobs * reports->stride +
                                                 (size_t)team * SL_LIST_KINDS + kind];
}

/* Writes the lists, points the entries of `deltas` at them, adds their teams to `reported`, and
 * publishes the verdicts. The cells and actors must still be the last frame's. */
void sl_reports_publish(sl_reports *reports, sl_dispatcher *dispatcher, sightline_deltas *deltas,
                        sl_teams *reported);

/* What one actor's verdicts add to `hash`. */
uint64_t sl_reports_hash_actor(const sl_verdicts *verdicts, uint32_t slot);

#endif
