/* --load: the parts of opening a player that differ when it goes on from a save. */
#ifndef CLI_PLAYBACK_RESUME_H
#define CLI_PLAYBACK_RESUME_H

#include "cli/playback/playback.h"

/* Before the file is read: gives the player its world, its roster and its past. */
bool resume_load(game_state *game, const playback_options *options, problem *why);

/* Once the settings are known: refuses those that contradict the save. */
bool resume_check_settings(const game_state *game, const playback_options *options, problem *why);

/* Once the terrain is loaded: refuses another map, and takes up a new pace. */
bool resume_finish(game_state *game, problem *why);

#endif
