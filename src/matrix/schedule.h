/* When each pair is refreshed. Rows wait in a queue, oldest first. A frame takes its share of the
 * work from the front, and all that is due, and sends them to the back. Lockstep games replay by
 * this order, so it depends on nothing but the commands, and must never change. */
#ifndef SL_MATRIX_SCHEDULE_H
#define SL_MATRIX_SCHEDULE_H

#include "jobs/parallel_for.h"
#include "matrix/roster.h"

/* The pairs that one seat owns. */
typedef struct sl_row {
    uint64_t checked; /* the frame that last finished it, or the one before it was seated */
    uint32_t pairs;   /* when it was last counted */
    bool is_new;      /* no frame has finished it */
} sl_row;

/* A frame that stopped inside a row, having refreshed the columns below `column`. */
typedef struct sl_cut {
    uint64_t frame;
    uint32_t seat, column;
} sl_cut;

typedef struct sl_tally {
    uint64_t pairs;
    uint64_t work; /* a row that is not dense counts as one at least */
} sl_tally;

/* Shares of a frame are whole numbers. What is left over, or overspent, is carried on. */
typedef struct sl_carry {
    uint32_t remainder, debt;
} sl_carry;

typedef struct sl_schedule {
    uint32_t response;
    uint64_t budget;
    bool dense; /* a row has a column for each elder, and can be cut */

    sl_row *rows;    /* by seat */
    uint32_t *queue; /* seats, from `head` to `tail`; vacant ones drop out when they are reached */
    uint32_t head, tail;
    uint32_t cursor; /* the columns of the first row that are done */
    sl_cut *cuts;    /* oldest first, from `first_cut` to `end_cut` */
    size_t first_cut, end_cut;
    uint64_t swept; /* the last frame that took every pair, which stamps no row */
    sl_tally tally;
    sl_carry carry;
} sl_schedule;

/* What one step takes: the queue up to `end`, and of the row there the columns below `column`. */
typedef struct sl_slice {
    bool whole; /* every pair instead */
    uint32_t end, column;
    uint32_t tail; /* of the queue, with this step's new rows */
    uint64_t work;
    sl_tally tally;
    sl_carry carry;
} sl_slice;

static inline uint32_t sl_row_work(const sl_schedule *schedule, uint32_t pairs)
{
    return pairs == 0 && !schedule->dense ? 1 : pairs;
}

static inline uint64_t sl_row_checked(const sl_schedule *schedule, uint32_t seat)
{
    uint64_t checked = schedule->rows[seat].checked;
    return checked > schedule->swept ? checked : schedule->swept;
}

static inline bool sl_schedule_is_exact(const sl_schedule *schedule)
{
    return schedule->response == 1 && schedule->budget == 0;
}

void sl_schedule_destroy(sl_schedule *schedule, sl_memory *memory);

/* Makes rows for the new seats, and room for `cuts` more cuts. */
sightline_status sl_schedule_admit(sl_schedule *schedule, sl_memory *memory,
                                   const sl_roster *roster, uint64_t last_frame, size_t cuts);

/* Neither changes the schedule. A refresh, which does not `advance`, takes no pair. Trimming cuts
 * a slice of whole rows down to the budget, by the `pairs` that each of its seats has now. */
sl_slice sl_schedule_plan(const sl_schedule *schedule, sl_dispatcher *dispatcher,
                          const sl_roster *roster, uint64_t frame, bool advance);
void sl_schedule_trim(const sl_schedule *schedule, sl_dispatcher *dispatcher,
                      const sl_roster *roster, const uint32_t *pairs, sl_slice *slice);

/* Sends the slice to the back, before the roster settles. Returns its number of pairs. */
uint64_t sl_schedule_commit(sl_schedule *schedule, sl_dispatcher *dispatcher,
                            const sl_roster *roster, const sl_slice *slice, uint64_t frame);

/* Goes over to roster->renumbered. */
void sl_schedule_close(sl_schedule *schedule, const sl_roster *roster);

/* Whether the pair was ever checked. `frame` gets the last one in which its answer was true. */
bool sl_schedule_when(const sl_schedule *schedule, uint32_t owner, uint32_t elder, uint64_t *frame);

/* The greatest age of any answer. */
uint64_t sl_schedule_oldest(const sl_schedule *schedule, uint64_t frame);

#endif
