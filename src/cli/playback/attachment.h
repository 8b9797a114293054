/* Writes and reads the attachment of a save. The library saves the world, and the attachment has
 * the rest of the game state, such as the file's ids and the walks in progress. docs/saves.md gives
 * the layout. A recording has such an attachment at its start and at its end, and a recorded trace
 * has a smaller one with each frame. */
#ifndef CLI_PLAYBACK_ATTACHMENT_H
#define CLI_PLAYBACK_ATTACHMENT_H

#include "cli/playback/game_state.h"

/* The caller starts with all zero, and frees `data`. */
typedef struct attachment_bytes {
    char *data;
    size_t size;
} attachment_bytes;

/* Replaces `bytes` with the attachment of a game that is at the start or the end of its file. It is
 * empty for a replay whose ids no scenario or trace could use. Returns false if memory runs
 * out. */
bool attachment_make(const game_state *game, attachment_bytes *bytes);

/* Returns whether the command wrote the attachment, and not another program. */
bool attachment_is_own(const void *attachment, size_t size);

/* Restores the game state from untrusted bytes, and checks that it agrees with the world. The
 * caller has already set `game->world` and `game->loaded->settings`, and adds the file's name to
 * any message. The bytes must outlive the game. */
bool attachment_read(game_state *game, const void *attachment, size_t size, cli_error *error);

/* These two work in the same way for the frame that a trace has just stepped. That attachment has
 * the frame's number, the names of its new actors, and those of the teams from `named_teams` on. */
bool frame_attachment_make(const game_state *game, uint32_t named_teams, attachment_bytes *bytes);
bool frame_attachment_read(game_state *game, const void *attachment, size_t size, cli_error *error);

#endif
