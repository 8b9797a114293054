/* A small picture of the fog, in characters. */
#ifndef CLI_RUN_ASCII_MAP_H
#define CLI_RUN_ASCII_MAP_H

#include "cli/playback/game_state.h"

enum { MAX_SKETCHES = 2 };

/* What each of these teams sees, side by side within 80 columns, with a legend. */
void print_sketches(const game_state *game, const uint32_t *teams, size_t count);

#endif
