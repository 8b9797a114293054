/* The battle that `demo` plays. */
#ifndef CLI_RUN_DEMO_SCENARIO_H
#define CLI_RUN_DEMO_SCENARIO_H

#include "cli/playback/game_state.h"

/* Makes it the scenario of `options`. The caller closes options->stream. */
bool battle_open(playback_options *options, cli_error *error);

#endif
