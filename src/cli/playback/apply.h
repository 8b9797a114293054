/* Turns orders into calls of the library. */
#ifndef CLI_PLAYBACK_APPLY_H
#define CLI_PLAYBACK_APPLY_H

#include "cli/playback/playback.h"

/* Any order but a step or a refresh. It may change the order. The message names no file or line. */
bool apply_command(game_state *game, order *next, problem *why);

#endif
