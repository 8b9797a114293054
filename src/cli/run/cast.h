/* The orders that spawn, change, move and remove actors. Messages name no file or line. */
#ifndef CLI_RUN_CAST_H
#define CLI_RUN_CAST_H

#include "cli/run/player.h"

/* These may change the order's values. */
bool cast_spawn(player *game, order *spawn, problem *why);
bool cast_set(player *game, order *set, problem *why);
bool cast_remove(player *game, const order *remove, problem *why);
bool cast_take_row(player *game, order *row, problem *why);
bool cast_walk(player *game, const order *start, problem *why);

/* Just before each step. */
bool cast_advance_walks(player *game, problem *why);
bool cast_remove_unlisted(player *game, problem *why);

#endif
