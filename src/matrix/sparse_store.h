/* The store for SIGHTLINE_PAIR_RANGE_SIGHT. It has the visible pairs or, with records, all pairs in
 * range. A step finds each row of its slice afresh, by a spatial search.
 *
 * The entries are in a log. A step appends its rows as one segment, and leaves the old ones alone,
 * so a failed step has nothing to undo. The schedule refreshes the oldest rows first, so the log is
 * freed from its front. A position numbers an entry for ever, and position 0 means none.
 *
 * A row's entries are adjacent, in the order in which their earlier actors were spawned. Each entry
 * is also in a linked list of its earlier actor, which runs from the newest segment to the oldest.
 * Nothing is ever unlinked: a list ends where the log does, and its reader skips the entries of
 * rows that have been replaced. */
#ifndef SL_MATRIX_SPARSE_STORE_H
#define SL_MATRIX_SPARSE_STORE_H

#include "matrix/walk.h"

typedef struct sl_sparse_row {
    uint64_t position, count;
    uint64_t segment; /* The segment that has the row starts after this position. */
    uint64_t draft;   /* The running step wrote the row's next entries at this position. */
    uint64_t list;    /* This atomic is the newest entry in which the actor is the earlier one. */
} sl_sparse_row;

/* A zeroed store with `memory` and `record_size` set is empty. */
typedef struct sl_sparse_store {
    sl_memory *memory;
    size_t record_size;
    sl_sparse_row *rows; /* The array is indexed by slot. */

    /* The log has the entries after `begin`, up to and including `end`. The pages from `first_page`
     * up to `end_page` are allocated, and page p is at index p modulo `table_size`. */
    uint64_t begin, end;
    char **pages;
    uint64_t first_page, end_page, table_size;

    /* These members belong to the running step. */
    uint64_t *scratch; /* Each worker can sort a row of `longest_row` pairs here. */
    uint32_t longest_row;
    uint64_t segment_size;
    /* A failed step goes back to these two values. */
    uint64_t old_end_page;
    uint32_t old_longest_row;
} sl_sparse_store;

void sl_sparse_destroy(sl_sparse_store *store);

/* Returns the most pairs and sightings that the rows can show to that many watchers, if they hold
 * `counted` pairs by their last counts. */
uint64_t sl_sparse_possible_deltas(const sl_schedule *schedule, uint64_t counted,
                                   uint32_t watchers);

/* Plans the slice, computes its rows, and adds their deltas, except those of removed actors. */
sightline_status sl_sparse_walk(sl_sparse_store *store, const sl_walk *walk);

/* Stores the new rows, and commits the schedule. Returns the pairs that were checked. */
uint64_t sl_sparse_publish(sl_sparse_store *store, const sl_walk *walk);
void sl_sparse_roll_back(sl_sparse_store *store);

/* Returns a pair's answer. It sets `*record` if the pair has one. */
uint32_t sl_sparse_find(const sl_sparse_store *store, const sl_actors *actors, uint32_t earlier,
                        uint32_t later, const void **record);

/* Visits the visible pairs of an actor that has a row. */
void sl_sparse_visit(const sl_sparse_store *store, uint32_t slot, sl_pair_visitor *visit,
                     void *context);

/* This is one entry of a row. */
typedef struct sl_sparse_pair {
    uint32_t earlier, answer;
    void *record;
} sl_sparse_pair;

/* Gets the row's next pair, or returns false at its end. `*cursor` must start at 0. */
bool sl_sparse_next(const sl_sparse_store *store, uint32_t slot, uint32_t *cursor,
                    sl_sparse_pair *pair);

/* These two fill an empty store from a save. The first makes room for `count` pairs. The second
 * appends one, and each row's pairs must come together and in order. */
sightline_status sl_sparse_reserve(sl_sparse_store *store, const sl_schedule *schedule,
                                   uint64_t count);
void sl_sparse_append(sl_sparse_store *store, uint32_t earlier, uint32_t later, uint32_t answer);

#endif
