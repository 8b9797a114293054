/* What a player knows beside its world, as the attachment of a save. docs/saves.md has the layout.
 */
#ifndef CLI_PLAYBACK_ATTACHMENT_H
#define CLI_PLAYBACK_ATTACHMENT_H

#include "cli/playback/playback.h"

/* Of a player that has come to the end of its file. A failure shows in ferror. */
void attachment_write(const game_state *game, FILE *out);

/* Fills in a player that has only its loaded world, and `game->past` but for the settings. Nothing
 * is trusted: the result agrees with the world. The message does not name the file. */
bool attachment_read(game_state *game, const void *attachment, size_t size, problem *why);

#endif
