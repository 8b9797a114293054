/* Draws the fog as text, for the summary of a run. */
#ifndef CLI_RUN_ASCII_MAP_H
#define CLI_RUN_ASCII_MAP_H

#include "cli/playback/game_state.h"

enum { MAX_ASCII_MAPS = 2 };

/* Prints what each of the teams sees, side by side within 80 columns, and then a legend. `count` is
 * from 1 to MAX_ASCII_MAPS. */
void print_ascii_maps(const game_state *game, const uint32_t *teams, size_t count);

#endif
