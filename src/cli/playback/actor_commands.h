/* Applies the commands that spawn, change, move and remove actors. The caller adds the file and the
 * line to any message. */
#ifndef CLI_PLAYBACK_ACTOR_COMMANDS_H
#define CLI_PLAYBACK_ACTOR_COMMANDS_H

#include "cli/playback/game_state.h"

/* A function that takes a mutable command converts its values in place, from the file's coordinates
 * to the world's. */
bool apply_spawn(game_state *game, order *spawn, problem *why);
bool apply_set(game_state *game, order *set, problem *why);
bool apply_remove(game_state *game, const order *remove, problem *why);
bool apply_walk(game_state *game, const order *start, problem *why);

/* Applies one row of a trace, which spawns, changes or removes its actor. */
bool apply_trace_row(game_state *game, order *row, problem *why);

/* Playback calls the next two functions just before each step. The first moves every walking actor
 * by one frame. With --snapshots, the second removes the actors that had no row in this frame. */
bool advance_walks(game_state *game, problem *why);
bool remove_unlisted_actors(game_state *game, problem *why);

#endif
