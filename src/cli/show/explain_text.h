/* Prints the answer of `explain`, as sentences on standard output. */
#ifndef CLI_SHOW_EXPLAIN_TEXT_H
#define CLI_SHOW_EXPLAIN_TEXT_H

#include "cli/show/explain_viewers.h"

/* This is what the team has seen of the target in the frames so far. Frames are numbered as the
 * file has them. */
typedef struct target_history {
    bool was_visible, was_in_sight;
    int64_t last_visible, last_in_sight;
    /* If a hide delay was cut short, these say what the target did, and in which frame. */
    const char *delay_ended_by;
    int64_t delay_ended;
} target_history;

/* Prints whether the team sees the target, the rule that decides it, and what stops each viewer. */
bool print_explanation(const explained_target *target, const target_history *history,
                       cli_error *error);

/* Prints where the team keeps ghosts of actors with that label. */
void print_ghosts(const game_state *game, uint32_t team, label id);

/* Returns the team's next ghost of that id after `previous`, which may be NULL, or else NULL. */
const sightline_ghost *next_ghost(const game_state *game, uint32_t team, label id,
                                  const sightline_ghost *previous);

#endif
