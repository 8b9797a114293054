/* The built-in scenario that `demo` plays. */
#ifndef CLI_RUN_DEMO_SCENARIO_H
#define CLI_RUN_DEMO_SCENARIO_H

#include "cli/playback/game_state.h"

/* Sets `options` to play the built-in scenario from memory. The caller closes options->stream. */
bool demo_scenario_open(playback_options *options, cli_error *error);

#endif
