/* --load: the parts of opening a player that differ when it goes on from a save. */
#ifndef CLI_RUN_RESUME_H
#define CLI_RUN_RESUME_H

#include "cli/run/player.h"

/* Before the file is read: gives the player its world, its roster and its past. */
bool resume_load(player *game, const play_options *options, problem *why);

/* Once the settings are known: refuses those that contradict the save. */
bool resume_check_settings(const player *game, const play_options *options, problem *why);

/* Once the terrain is loaded: refuses another map, and takes up a new pace. */
bool resume_finish(player *game, problem *why);

#endif
