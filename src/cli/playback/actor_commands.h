/* The orders that spawn, change, move and remove actors. Messages name no file or line. */
#ifndef CLI_PLAYBACK_ACTOR_COMMANDS_H
#define CLI_PLAYBACK_ACTOR_COMMANDS_H

#include "cli/playback/playback.h"

/* These may change the order's values. */
bool cast_spawn(game_state *game, order *spawn, problem *why);
bool cast_set(game_state *game, order *set, problem *why);
bool cast_remove(game_state *game, const order *remove, problem *why);
bool cast_take_row(game_state *game, order *row, problem *why);
bool cast_walk(game_state *game, const order *start, problem *why);

/* Just before each step. */
bool cast_advance_walks(game_state *game, problem *why);
bool cast_remove_unlisted(game_state *game, problem *why);

#endif
