/* Plays a scenario, a trace or a recording on a world, one frame at a time. Playback prints
 * nothing.
 *
 *     game_state game;
 *     if (playback_open(&game, &options, why))
 *         while (playback_next(&game, why) == READ_OK)
 *             look_at(game.world, game.frame);
 *     playback_close(&game);
 */
#ifndef CLI_PLAYBACK_PLAYBACK_H
#define CLI_PLAYBACK_PLAYBACK_H

#include "cli/playback/game_state.h"

playback_options playback_defaults(void);

/* Reads the settings, loads the terrain, and creates or loads the world. The caller must call
 * playback_close even after a failure. */
bool playback_open(game_state *game, const playback_options *options, cli_error *error);

/* Applies the file's commands up to the next step or refresh, and runs that step or refresh. After
 * any result but READ_OK, the caller must not call this function again. */
read_result playback_next(game_state *game, cli_error *error);

/* A trace is checked as a whole when playback_next reaches its end. A caller that stops before then
 * calls this function, which reads the remaining rows without playing them and makes the same
 * checks. A fault in one of those rows only ends the reading. The world stays as it is, and the
 * caller must not call playback_next again. */
bool playback_stop_early(game_state *game, cli_error *error);

void playback_close(game_state *game);

#endif
