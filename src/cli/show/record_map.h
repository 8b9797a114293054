/* The terrain and each team's fog and ghosts in a recording, as changes since the last entry. */
#ifndef CLI_SHOW_RECORD_MAP_H
#define CLI_SHOW_RECORD_MAP_H

#include "cli/show/hillshade.h"
#include "cli/show/recording.h"

typedef struct recorded_team {
    uint8_t *visible; /* and after it explored; NULL until the team has changed */
    tape ghosts;
    bool stale; /* it has had deltas since the last entry */
} recorded_team;

/* Start from all zero, and end with recorded_ground_free. */
typedef struct recorded_ground {
    relief relief;
    uint8_t *cells, *fresh_cells; /* as the page has them, and as they are now */
    uint8_t *fresh_bits;
    bool edited; /* since the last entry, and then only within `edits` */
    sightline_rect edits;
    recorded_team teams[SIGHTLINE_MAX_TEAMS];
    tape scratch;
} recorded_ground;

/* After every frame, recorded or not. */
void recorded_ground_follow(recorded_ground *self, const game_state *game);

void record_terrain(recorded_ground *self, const game_state *game, tape *entry);
void record_teams(recorded_ground *self, const game_state *game, tape *entry);
void recorded_ground_free(recorded_ground *self);

#endif
