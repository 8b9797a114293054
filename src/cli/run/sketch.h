/* A small picture of the fog, in characters. */
#ifndef CLI_RUN_SKETCH_H
#define CLI_RUN_SKETCH_H

#include "cli/run/player.h"

enum { MAX_SKETCHES = 2 };

/* What each of these teams sees, side by side within 80 columns, with a legend. */
void print_sketches(const player *game, const uint32_t *teams, size_t count);

#endif
