/* Turns touched counters into lit cells, and passes what changed on to the teams' cells and to
 * the actors that stand there. */
#ifndef SL_FOG_COVERAGE_RESOLVE_H
#define SL_FOG_COVERAGE_RESOLVE_H

#include "fog/teams/cell_visibility.h"
#include "fog/teams/mark_actors.h"

typedef struct sl_settling {
    sl_counters *counters;
    const sl_rules *rules;
    sl_cell_visibility *cells;
    sl_teams retied; /* teams whose cells may differ anywhere */
    bool redrawn;    /* this step has drawn every tile */

    sl_manhunt hunt;
} sl_settling;

/* `sectors` is scratch that it grows. Sets `*stirred` if any lit cell changed. */
sightline_status sl_settle(const sl_settling *settling, sl_dispatcher *dispatcher,
                           uint32_t **sectors, bool *stirred);

/* After a failed step: brings the lit cells alone back to the drawn tiles. Allocates nothing. */
void sl_settle_quietly(sl_counters *counters, const sl_fog_kernels *kernels);

#endif
