/* Finds what differs between the current frames of two replays. */
#ifndef CLI_DIFF_FIRST_DIFFERENCE_H
#define CLI_DIFF_FIRST_DIFFERENCE_H

#include "cli/playback/game_state.h"

/* Writes both recorded hashes, the first command that differs, and the first actor, or else the
 * first of the teams' cells and ghosts. Each of `refreshes` is NULL, or has the lines of earlier
 * commands that count as the current frame's. Returns false if memory runs out. */
bool print_first_differences(const game_state games[2], const char *const refreshes[2], FILE *out);

#endif
