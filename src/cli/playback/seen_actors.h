/* A seen_actors counts how many actors of each team every team sees. It follows the deltas, so a
 * frame costs in proportion to its changes. It starts as all zero, and owns its records. */
#ifndef CLI_PLAYBACK_SEEN_ACTORS_H
#define CLI_PLAYBACK_SEEN_ACTORS_H

#include "cli/playback/game_state.h"

typedef struct seen_actor seen_actor;

typedef struct seen_actors {
    seen_actor *by_handle; /* This uthash table has a record for each actor that a team sees. */
    uint32_t teams;        /* The counts are up to date for this many teams. */
    /* The first index is the team that sees, and the second is the team of the actors. */
    uint32_t counts[SIGHTLINE_MAX_TEAMS][SIGHTLINE_MAX_TEAMS];
} seen_actors;

/* Brings the counts up to date. Call it after every step and every refresh. */
bool seen_actors_update(seen_actors *self, const game_state *game, cli_error *error);

uint64_t seen_actors_enemies(const seen_actors *self, const game_state *game, uint32_t team);

void seen_actors_free(seen_actors *self);

#endif
