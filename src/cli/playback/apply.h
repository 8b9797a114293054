/* Turns the commands of a scenario or a trace into calls of the library. */
#ifndef CLI_PLAYBACK_APPLY_H
#define CLI_PLAYBACK_APPLY_H

#include "cli/playback/game_state.h"

/* Applies any command but a step or a refresh, and may change the command while doing so. The
 * caller adds the file and the line to any message. */
bool apply_command(game_state *game, input_command *next, cli_error *error);

#endif
