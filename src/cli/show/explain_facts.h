/* Gathers the facts that `explain` reports: how each rule of sight applies to one target actor and
 * one team in the current frame. The facts borrow the game, and are valid until its next frame. */
#ifndef CLI_SHOW_EXPLAIN_FACTS_H
#define CLI_SHOW_EXPLAIN_FACTS_H

#include "cli/playback/game_state.h"

/* Sight is sense 0, so this is its bit in a mask of senses. */
#define SIGHT_BIT 1U

typedef struct target_facts {
    const game_state *game;
    uint32_t team;
    sightline_actor handle;
    sightline_actor_options target;
    sightline_rect occupied; /* The target occupies these cells, if it is on the map. */

    /* These are the library's own answers. A contact is sensed, as by radar, but not seen. */
    bool visible, contact;
    bool own;       /* The target belongs to the team. */
    bool shared;    /* The target's team gives its sight to the team. */
    bool spectator; /* The whole map is revealed to the team. */
    /* Each of these masks has a bit for each sense. The last two are subsets of the first. */
    uint32_t applicable_senses; /* These senses can find the target's kind, such as air. */
    uint32_t covering_senses;   /* The team covers a cell of the target with these senses. */
    uint32_t jamming_senses;    /* The target's team jams one of its cells with these senses. */
    bool seen_and_detected;     /* The team both sees and detects one cell of the target. */
} target_facts;

/* This is an actor whose sight the team has, with its best line to the target. */
typedef struct viewer_line {
    sightline_actor_options viewer;
    sightline_cell target_cell; /* The line ends at this cell of the target. */
    sightline_line line;
    double distance; /* This is the distance to `target_cell`, in cells. */
    size_t spawn_index;
} viewer_line;

target_facts gather_target_facts(const game_state *game, uint32_t team, sightline_actor target);

/* Returns a mask of the senses that have that effect. */
uint32_t senses_with_effect(const game_state *game, sightline_effect effect);

/* Returns whether the target would be visible without a hide delay or a timed reveal. */
bool target_in_sight(const target_facts *facts);

/* Returns whether `other` is the team itself, or gives its sight to the team. */
bool gets_sight_from(const target_facts *facts, uint32_t other);

/* Returns the lines of all the actors whose sight the team has, or NULL after a failure. Viewers
 * that see the target come first, then the others in range, and then the rest; each group is sorted
 * by distance. The target must be on the map, and the caller frees the array. */
viewer_line *list_viewer_lines(const target_facts *facts, size_t *count, cli_error *error);

bool viewer_in_range(const viewer_line *viewer);

#endif
