/* The store for SIGHTLINE_PAIR_RANGE_ALL, which keeps every pair in a triangle.
 *
 * The rows are in order of spawning, without gaps, and an actor's index is the `pairs` of its row
 * in the schedule. A step writes its answers and records to drafts, and publishing copies them into
 * the triangle. Without callbacks, it skips each pair whose actors have not changed since the pair
 * was last checked. */
#ifndef SL_MATRIX_DENSE_STORE_H
#define SL_MATRIX_DENSE_STORE_H

#include "matrix/triangle.h"
#include "matrix/walk.h"

/* This is all of an actor that the answers depend on. It has no padding, and is all zero for an
 * actor that can neither see nor be seen. */
typedef struct sl_pair_inputs {
    int16_t x, y;
    int32_t reach, inner_reach;
    uint32_t kinds;
    uint16_t team, flags, eye, facing, cone;
    uint8_t width, height;
} sl_pair_inputs;

typedef struct sl_dense_actor {
    uint32_t slot;
    uint32_t symmetry_class;
    uint64_t changed; /* An answer from before this frame may be wrong. */
    sl_pair_inputs inputs;
    bool depends_on_team;
    sl_teams seen_by; /* These teams see the actor. The set is kept only if `depends_on_team`. */
} sl_dense_actor;

typedef struct sl_dense_draft sl_dense_draft;

/* A zeroed store is empty once its triangle is. */
typedef struct sl_dense_store {
    sl_triangle triangle;
    sl_dense_actor *actors; /* The array is indexed like the rows. */
    /* While this is false, the next step takes every actor as changed. That is so at first, after a
     * load and after a failed step, so the changes need neither saving nor rolling back. */
    bool tracks_changes;

    /* These members belong to the running step. */
    uint32_t *changed; /* These ascending indices have changed since the oldest answer. */
    uint32_t changed_count, draft_count;
    uint64_t *removed; /* This is a bitset of indices. */
    uint32_t *new_index;
    sl_dense_draft *drafts;
    uint64_t *draft_words;
    char *draft_records;
    uint64_t draft_pairs;
} sl_dense_store;

void sl_dense_destroy(sl_dense_store *store);

/* Makes room for the schedule's rows, and takes in its new ones. sl_dense_walk calls it, and so
 * must a load. */
sightline_status sl_dense_add_rows(sl_dense_store *store, const sl_schedule *schedule);

/* Plans the slice, computes its pairs, and adds their deltas, except those of removed actors. */
sightline_status sl_dense_walk(sl_dense_store *store, const sl_walk *walk);

/* Stores the drafts, and commits the schedule. Returns the pairs that were checked. */
uint64_t sl_dense_publish(sl_dense_store *store, const sl_walk *walk);
void sl_dense_roll_back(sl_dense_store *store);

/* Returns a pair's answer. It sets `*record` if the store has records. */
uint32_t sl_dense_find(const sl_dense_store *store, const sl_schedule *schedule, uint32_t earlier,
                       uint32_t later, const void **record);

/* Visits the visible pairs of an actor that has a row. */
void sl_dense_visit(const sl_dense_store *store, const sl_schedule *schedule, uint32_t slot,
                    sl_pair_visitor *visit, void *context);

#endif
