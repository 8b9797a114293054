/* Writes a random game as a scenario (docs/scenarios.md), from which `sightline run` plays the same
 * frames. The caller owns the stream, and checks it for errors. */
#ifndef CLI_RANDOM_GAME_SCENARIO_WRITER_H
#define CLI_RANDOM_GAME_SCENARIO_WRITER_H

#include "cli/random_game/random_game.h"

#include <stdio.h>

/* Writes the settings, and then the map as terrain edits. */
void game_write_settings(const random_game *game, bool has_matrix, FILE *out);

/* Writes the commands in `game->commands`. A scenario has no lanes, so the caller must first call
 * game_commands_flatten_lanes. */
void game_write_commands(const random_game *game, FILE *out);

#endif
