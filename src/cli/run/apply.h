/* Turns orders into calls of the library. */
#ifndef CLI_RUN_APPLY_H
#define CLI_RUN_APPLY_H

#include "cli/run/player.h"

/* Any order but a step or a refresh. It may change the order. The message names no file or line. */
bool apply_order(player *game, order *next, problem *why);

#endif
