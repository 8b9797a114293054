/* Writes and reads the attachment of a save. The library saves the world, and the attachment has
 * the rest of the game state, such as the file's ids and the walks in progress. docs/saves.md gives
 * the layout. */
#ifndef CLI_PLAYBACK_ATTACHMENT_H
#define CLI_PLAYBACK_ATTACHMENT_H

#include "cli/playback/game_state.h"

/* Writes the attachment of a game that has reached the end of its file. The caller checks `out`
 * with ferror. */
void attachment_write(const game_state *game, FILE *out);

/* Restores the game state from untrusted bytes, and checks that it agrees with the world. The
 * caller has already set `game->world` and `game->loaded->settings`, and adds the file's name to
 * any message. The bytes must outlive the game. */
bool attachment_read(game_state *game, const void *attachment, size_t size, cli_error *error);

#endif
