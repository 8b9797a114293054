/* A game as a file: the world's save, with the player's attachment. */
#ifndef CLI_RUN_SAVE_H
#define CLI_RUN_SAVE_H

#include "cli/playback/game_state.h"

/* Of a player that has come to the end of its file. A failed write shows in ferror. */
bool save_game(const game_state *game, FILE *out, cli_error *error);

#endif
