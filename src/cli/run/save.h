/* Writes a game to a save file, which is the library's save of the world with the rest of the game
 * state as its attachment. */
#ifndef CLI_RUN_SAVE_H
#define CLI_RUN_SAVE_H

#include "cli/playback/game_state.h"

/* Saves a game that has reached the end of its file. The caller checks `out` with ferror. */
bool save_game(const game_state *game, FILE *out, cli_error *error);

#endif
