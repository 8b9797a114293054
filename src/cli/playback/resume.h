/* Resumes a game from a save, for --load. playback_open calls the last three functions in this
 * order. */
#ifndef CLI_PLAYBACK_RESUME_H
#define CLI_PLAYBACK_RESUME_H

#include "cli/playback/game_state.h"

/* Returns the world's rules as settings. The response and the budget are not marked as given, so
 * that resume_finish can tell whether the user gave new ones. */
world_settings resume_settings_of(const sightline_world *world);

/* Loads the world and the settings of `game->loaded`, and does not read the attachment. */
bool resume_load_world(game_state *game, const playback_options *options, cli_error *error);

/* Loads the world, the id maps and `game->loaded` from the save, before the input file is read. */
bool resume_load(game_state *game, const playback_options *options, cli_error *error);

/* Refuses any setting of the input file or the flags that contradicts the save. */
bool resume_check_settings(const game_state *game, const playback_options *options,
                           cli_error *error);

/* Refuses terrain files that differ from the saved map, and applies any new response or budget to
 * the visibility matrix. */
bool resume_finish(game_state *game, cli_error *error);

#endif
