/* These functions place and move the actors of the armies and of the full match. A third of the
 * actors are buildings, in bases. The rest march in formations along shortest paths. All
 * arithmetic is in integers. Only workload.c calls them. */
#ifndef CLI_BENCH_ARMIES_H
#define CLI_BENCH_ARMIES_H

#include "cli/bench/workload.h"

/* Fills `load->units`, and creates `load->armies`, which must be destroyed even after a failure. */
sightline_status armies_place(workload *load);

void armies_advance(workload *load);

/* `self` may be NULL. */
void armies_destroy(armies *self);

#endif
