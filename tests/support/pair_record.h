/* What was true of each pair, and when, to hold a matrix to the promise of its response. */
#ifndef TESTS_SUPPORT_PAIR_RECORD_H
#define TESTS_SUPPORT_PAIR_RECORD_H

#include "support/seat.h"

typedef struct pair_entry {
    uint64_t due[4]; /* by answer (bit 0: a sees b, bit 1: b sees a): the frame that outdates it */
    bool visible, was_visible; /* as the deltas have it */
} pair_entry;

/* Start from all zero but the options, and `free` the entries. */
typedef struct pair_record {
    sightline_pair_options options;
    pair_entry *entries; /* the triangle, by the actors' numbers */
    size_t count;
} pair_record;

/* Once for each frame or refresh: takes the truth from the reference, and the deltas from one
 * seat. */
void pair_record_update(pair_record *record, comparison at);

/* Holds a seat's answers to the record, and its deltas to those of `first`. */
void compare_pairs(const pair_record *record, comparison at, const seat *first);

#endif
