/* The evidence in words, on standard output. */
#ifndef CLI_SHOW_EXPLAIN_TEXT_H
#define CLI_SHOW_EXPLAIN_TEXT_H

#include "cli/show/explain_facts.h"

/* What the frames so far have shown of the target. */
typedef struct history {
    bool was_visible, was_in_sight; /* the second is followed only while it has a hide delay */
    int64_t last_visible, last_in_sight;
    uint64_t delayed_until; /* the world's last frame in which that delay holds it */
} history;

bool print_account(const evidence *facts, const history *past, cli_error *error);

/* The team's ghosts of actors that the file calls so. */
void print_ghosts(const game_state *game, uint32_t team, label id);

#endif
