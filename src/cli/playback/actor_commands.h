/* Applies the commands that spawn, change, move and remove actors. The caller adds the file and the
 * line to any message. */
#ifndef CLI_PLAYBACK_ACTOR_COMMANDS_H
#define CLI_PLAYBACK_ACTOR_COMMANDS_H

#include "cli/playback/game_state.h"

/* A function that takes a mutable command converts its values in place, from the file's coordinates
 * to the world's. */
bool apply_spawn(game_state *game, input_command *spawn, cli_error *error);
bool apply_set(game_state *game, input_command *set, cli_error *error);
bool apply_remove(game_state *game, const input_command *remove, cli_error *error);
bool apply_walk(game_state *game, const input_command *start, cli_error *error);

/* Applies one row of a trace, which spawns, changes or removes its actor. */
bool apply_trace_row(game_state *game, input_command *row, cli_error *error);

/* Adds the position in a row to `game->positions`, and leaves the world as it is. */
void note_unplayed_row(game_state *game, input_command *row);

/* Playback calls the next two functions just before each step. The first moves every walking actor
 * by one frame. With --snapshots, the second removes the actors that had no row in this frame. */
bool advance_walks(game_state *game, cli_error *error);
bool remove_unlisted_actors(game_state *game, cli_error *error);

#endif
