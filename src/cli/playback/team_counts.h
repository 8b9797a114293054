/* Counts of what a team has now, taken from the world. */
#ifndef CLI_PLAYBACK_TEAM_COUNTS_H
#define CLI_PLAYBACK_TEAM_COUNTS_H

#include "cli/playback/playback.h"

typedef struct actor_count {
    uint64_t own, enemies_seen;
} actor_count;

bool count_actors(const game_state *game, uint32_t team, actor_count *count, problem *why);

/* The size of a bitmap of the whole grid, as the library writes them. */
size_t bitmap_row_bytes(const game_state *game);
size_t bitmap_bytes(const game_state *game);

/* Each leaves the team's bitmap in `bits`. */
uint64_t count_visible(const game_state *game, uint32_t team, uint8_t *bits);
uint64_t count_explored(const game_state *game, uint32_t team, uint8_t *bits);

#endif
