/* Checks the matrix's promise that no answer is older than `response` frames. For that purpose the
 * history records when each possible answer was last true for each pair. */
#ifndef TESTS_SUPPORT_PAIR_HISTORY_H
#define TESTS_SUPPORT_PAIR_HISTORY_H

#include "support/compare.h"

typedef struct pair_entry {
    /* The index is an answer, with bit 0 for "a sees b" and bit 1 for "b sees a". The value is the
     * frame after the last one in which that answer was true, or 0 if it never was. */
    uint64_t true_until[4];
    bool visible, was_visible; /* The deltas imply these for this frame and the one before. */
} pair_entry;

/* A history starts as all zero except for `options`. Its owner frees `entries`. */
typedef struct pair_history {
    sightline_pair_options options;
    uint64_t response;   /* This response was in force in the last step. A budget has none. */
    pair_entry *entries; /* The entries form a triangle that is indexed by spawn indices. */
    size_t count;
} pair_history;

/* Records the true answers from the reference, and the deltas of one world. Call it once after each
 * step and refresh. */
void pair_history_update(pair_history *history, comparison ctx);

/* Checks a world's answers against the history, and its deltas against those of `first_world`. */
void compare_pairs(const pair_history *history, comparison ctx, const sightline_world *first_world);

#endif
