/* Finds input that is valid but would give nonsense, such as units that stand off the map. Each
 * message names the flags that settle the matter, and does not name the played file. */
#ifndef CLI_PLAYBACK_PLAUSIBILITY_H
#define CLI_PLAYBACK_PLAUSIBILITY_H

#include "cli/playback/game_state.h"

/* Adds a position to `game->positions`. `values` has it in the world's coordinates. `actor` is NULL
 * if the id is not alive. */
void note_position(game_state *game, const id_entry *actor, sightline_point in_file,
                   const actor_values *values);

/* Fails if most of the positions so far are off the map or inside walls. */
bool check_positions(const game_state *game, cli_error *error);

/* Fails if the heightmap is smooth and the user has chosen neither a model nor a tolerance, since
 * by default any rise blocks sight. It reads every cell. */
bool check_slopes(const game_state *game, cli_error *error);

#endif
