/* The battle that `demo` plays. */
#ifndef CLI_RUN_BATTLE_H
#define CLI_RUN_BATTLE_H

#include "cli/run/player.h"

/* Makes it the scenario of `options`. The caller closes options->stream. */
bool battle_open(play_options *options, problem *why);

#endif
