/* Counts of what a team has now, taken from the world. */
#ifndef CLI_RUN_CENSUS_H
#define CLI_RUN_CENSUS_H

#include "cli/run/player.h"

typedef struct actor_count {
    uint64_t own, enemies_seen;
} actor_count;

bool count_actors(const player *game, uint32_t team, actor_count *count, problem *why);

/* The size of a bitmap of the whole grid, as the library writes them. */
size_t bitmap_row_bytes(const player *game);
size_t bitmap_bytes(const player *game);

/* Each leaves the team's bitmap in `bits`. */
uint64_t count_visible(const player *game, uint32_t team, uint8_t *bits);
uint64_t count_explored(const player *game, uint32_t team, uint8_t *bits);

#endif
