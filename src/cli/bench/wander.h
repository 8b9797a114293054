/* These functions place and move units that wander: each steps from the middle of one cell to the
 * middle of the next, and turns at random. Only workload.c calls them. */
#ifndef CLI_BENCH_WANDER_H
#define CLI_BENCH_WANDER_H

#include "cli/bench/workload.h"

/* Fills `load->units` and `load->bounds`. */
sightline_status wander_place(workload *load);

void wander_advance(workload *load);

#endif
