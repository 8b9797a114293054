/* Counts the actors and the cells that a team knows in the current frame. */
#ifndef CLI_PLAYBACK_TEAM_COUNTS_H
#define CLI_PLAYBACK_TEAM_COUNTS_H

#include "cli/playback/game_state.h"

typedef struct team_actor_counts {
    uint64_t own, enemies_seen;
} team_actor_counts;

bool count_actors(const game_state *game, uint32_t team, team_actor_counts *count,
                  cli_error *error);

/* These return the size of one row and of the whole of the library's bitmaps of the grid. */
size_t bitmap_row_bytes(const game_state *game);
size_t bitmap_bytes(const game_state *game);

/* These return a number of cells, and leave the team's bitmap in `bits`, which must have room for
 * bitmap_bytes. */
uint64_t count_visible(const game_state *game, uint32_t team, uint8_t *bits);
uint64_t count_explored(const game_state *game, uint32_t team, uint8_t *bits);

#endif
