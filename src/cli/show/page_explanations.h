/* Encodes the answers of sightline_team_explain for the HTML page. page/explanation.js decodes
 * them, and puts them into words. */
#ifndef CLI_SHOW_PAGE_EXPLANATIONS_H
#define CLI_SHOW_PAGE_EXPLANATIONS_H

#include "cli/show/page_serials.h"

/* This is the actor to explain, and the cell that it is in. */
typedef struct explained_actor {
    sightline_actor handle;
    sightline_cell cell;
} explained_actor;

/* Writes every team's explanation of the actor to `all`, each with a byte of length before it. */
void encode_explanations(const game_state *game, const serial_table *serials, explained_actor actor,
                         byte_buffer *all);

/* Takes two results of encode_explanations, and writes the explanations of `current` that differ
 * from those of `previous`. Each follows its team's number plus one, and a 0 ends the list. */
void encode_changed_explanations(const byte_buffer *previous, const byte_buffer *current,
                                 byte_buffer *out);

#endif
