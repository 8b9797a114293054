/* What the library says of one actor and one team in the last frame, rule by rule. */
#ifndef CLI_SHOW_EXPLAIN_FACTS_H
#define CLI_SHOW_EXPLAIN_FACTS_H

#include "cli/playback/game_state.h"

typedef struct evidence {
    const game_state *game;
    uint32_t team;
    sightline_actor handle;
    sightline_actor_options target;
    sightline_rect covered; /* if it is on the map */

    bool visible, contact; /* the library's verdicts */
    bool own, shared, spectator;
    /* Senses, a bit for each. Those that find its kinds; of those, the ones that the team has on a
     * cell of it; and the jammers of its own team that are on one. */
    uint32_t finding, covering, jamming;
    bool seen_and_detected; /* one cell has both */
} evidence;

/* One of the team's actors, or of a team that shares with it, and its best line to the target. */
typedef struct witness {
    sightline_actor_options viewer;
    sightline_cell aim; /* the cell of the target */
    sightline_line line;
    double distance; /* cells, to `aim` */
    size_t order;
} witness;

evidence evidence_gather(const game_state *game, uint32_t team, sightline_actor target);

/* The senses that have that effect. */
uint32_t senses_with(const game_state *game, sightline_effect effect);

/* Whether the target is visible without being held. */
bool evidence_in_sight(const evidence *self);

/* Whether the team has what the actors of `other` sense. */
bool serves_team(const evidence *self, uint32_t other);

/* For `free`: those who see it first, then those in range, and then the rest, each by distance.
 * NULL after a failure. The target must be on the map. */
witness *evidence_witnesses(const evidence *self, size_t *count, cli_error *error);

bool witness_in_range(const witness *self);

#endif
