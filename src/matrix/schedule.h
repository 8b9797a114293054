/* Decides when each pair is refreshed, by "Schedule" in docs/matrix.md.
 *
 * An actor's row is its pairs with the actors that were spawned earlier. The rows wait in a queue,
 * oldest answers first. A step takes a slice from the front, and sends it to the back. The order
 * depends on nothing but the commands, because lockstep games rely on it.
 *
 * A step calls sl_schedule_begin and sl_schedule_plan, and then commits or rolls back. */
#ifndef SL_MATRIX_SCHEDULE_H
#define SL_MATRIX_SCHEDULE_H

#include "jobs/parallel_for.h"
#include "matrix/scene.h"

typedef struct sl_row {
    uint64_t checked; /* This frame last finished the row. A new row has the frame before it. */
    /* A sparse row had this many pairs when it was last counted. A dense row has one for each
     * earlier actor, so this is also its index among the rows. */
    uint32_t pairs;
    uint32_t next, previous; /* These slots are the neighbours in the queue, or SL_NO_SLOT. */
    uint32_t scratch_index;  /* Saving, loading and sl_schedule_index_slice use this. */
    bool exists;
    bool is_new;  /* No frame has finished the row. */
    bool removed; /* The running step removes the actor. */
} sl_row;

/* This is the columns of one row from `begin` up to `end`. A sparse row is always taken whole, and
 * whoever counts its pairs afresh puts their number in `end`. */
typedef struct sl_row_part {
    uint32_t slot, begin, end;
} sl_row_part;

/* A cut records that a frame stopped inside a dense row, after the columns below `column`. */
typedef struct sl_cut {
    uint64_t frame;
    uint32_t slot, column;
} sl_cut;

typedef struct sl_row_totals {
    uint64_t pairs;
    uint64_t work; /* This is the pairs, but an empty sparse row counts as one. */
} sl_row_totals;

/* A frame's share of the work is a whole number, so its remainder and overshoot carry over. */
typedef struct sl_carry {
    uint32_t remainder, debt;
} sl_carry;

/* A slice is what the running step refreshes. */
typedef struct sl_slice {
    sl_row_part *parts; /* The parts are in the order of the queue. */
    uint32_t count;
    bool stops_in_row; /* The last part does not finish its row. */
    bool whole;        /* The slice has every pair. */
    sl_carry carry;    /* The next step starts with this. */
} sl_slice;

typedef struct sl_schedule {
    sl_memory *memory;
    uint32_t response;
    uint64_t budget;
    bool dense; /* A row has a column for each earlier actor, and a step may stop inside it. */

    sl_row *rows; /* The array has `slots` entries, and is indexed by slot. */
    uint32_t slots, row_count;
    uint32_t first, last; /* These slots are the ends of the queue, or SL_NO_SLOT. */
    uint32_t cursor;      /* This many columns of the first row are done. */
    sl_cut *cuts;         /* The cuts from `first_cut` up to `end_cut` are in order of frame. */
    size_t first_cut, end_cut;
    sl_row_totals totals;
    sl_carry carry;

    /* These members belong to the running step. Its new rows are in the queue and in `row_count`
     * from the start, and its removed ones until it commits. Neither are in `totals` till then. */
    sl_row_part *spawned; /* The new rows are in order of spawning. */
    uint32_t *removed;    /* These slots are in no fixed order. */
    uint32_t spawned_count, removed_count;
    sl_slice slice;
} sl_schedule;

static inline bool sl_schedule_has_row(const sl_schedule *schedule, uint32_t slot)
{
    return slot < schedule->slots && schedule->rows[slot].exists;
}

static inline bool sl_schedule_is_exact(const sl_schedule *schedule)
{
    return schedule->response == 1 && schedule->budget == 0;
}

sl_schedule sl_schedule_create(sl_memory *memory, bool dense);
void sl_schedule_destroy(sl_schedule *schedule);

void sl_schedule_set_pace(sl_schedule *schedule, uint32_t response, uint64_t budget);

/* Returns the response or, with a budget, the frames that one cycle takes. */
uint64_t sl_schedule_response(const sl_schedule *schedule);

/* Adds a row for each actor that has none, and lists the actors that the scene has removed. */
sightline_status sl_schedule_begin(sl_schedule *schedule, sl_dispatcher *dispatcher,
                                   const sl_scene *scene, uint64_t last_frame);

/* Chooses the slice. A refresh, which does not `advance`, takes no pair. */
void sl_schedule_plan(sl_schedule *schedule, uint64_t frame, bool advance);

/* Shortens a slice of sparse rows to the budget, after they have been counted afresh. */
void sl_schedule_trim(sl_schedule *schedule);

/* The second function returns whether the slice has a pair, once the first has been called for that
 * slice. The column matters only in a dense row. */
void sl_schedule_index_slice(sl_schedule *schedule);
bool sl_schedule_slice_has(const sl_schedule *schedule, uint32_t slot, uint32_t column);

/* Returns what `totals` will be once the step commits. */
sl_row_totals sl_schedule_next_totals(const sl_schedule *schedule);

/* Drops the removed rows, and sends the slice to the back. Returns the pairs in the slice. */
uint64_t sl_schedule_commit(sl_schedule *schedule, uint64_t frame);

/* Forgets the running step, which need not have begun. */
void sl_schedule_roll_back(sl_schedule *schedule);

/* Follows the dense store when it closes the gaps of removed rows, after a commit. `new_index` has
 * the number of remaining rows before each old one. */
void sl_schedule_close_gaps(sl_schedule *schedule, const uint32_t *new_index);

/* These three serve loading. The first is the part of sl_schedule_begin that adds rows. The second
 * sends such a row to the back, and adds it to `totals`. The loader then clears `spawned_count`. */
sightline_status sl_schedule_add_rows(sl_schedule *schedule, const sl_scene *scene,
                                      uint64_t last_frame);
void sl_schedule_restore_row(sl_schedule *schedule, uint32_t slot, uint64_t checked, bool is_new,
                             uint32_t pairs);
sightline_status sl_schedule_reserve_cuts(sl_schedule *schedule, size_t count);

/* Returns whether a pair has ever been checked, and sets `*frame` to the last frame in which its
 * answer is known to have been true. The column matters only in a dense row. */
bool sl_schedule_when(const sl_schedule *schedule, uint32_t slot, uint32_t column, uint64_t *frame);

/* Returns the frame of the oldest answer, or `frame` if there is no row. */
uint64_t sl_schedule_oldest(const sl_schedule *schedule, uint64_t frame);

#endif
