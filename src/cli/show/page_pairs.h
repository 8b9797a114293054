/* Encodes who sees whom for the HTML page. The answers are those of sightline_actor_sees, so they
 * exist also without a matrix. */
#ifndef CLI_SHOW_PAGE_PAIRS_H
#define CLI_SHOW_PAGE_PAIRS_H

#include "cli/show/page_serials.h"

/* This is a borrowed array of actors, in order of spawning. */
typedef struct actor_span {
    const sightline_actor *actors;
    size_t count;
} actor_span;

/* Writes the serials that are in only one of the two lists, as differences between ascending
 * serials, and then a 0. */
void encode_toggled_actors(const serial_table *serials, actor_span previous, actor_span current,
                           byte_buffer *out);

/* Returns the first of the actors spawned before `actor` whose pair with it the matrix has not yet
 * checked, or the null handle. The pairs with the rest of `earlier` are unchecked too, because the
 * walk takes an actor's pairs in order of spawning. */
sightline_actor first_unchecked_partner(const game_state *game, sightline_actor actor,
                                        actor_span earlier);

/* Writes whether a recording leaves its pairs out, whether the matrix is on, and if so its options.
 * Then it writes each team's allies. */
void encode_pair_rules(const game_state *game, byte_buffer *out);

#endif
