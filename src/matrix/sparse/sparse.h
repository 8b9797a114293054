/* The store for SIGHTLINE_PAIR_RANGE_SIGHT: each actor's row lists its elders in visible pairs, or
 * with records in all pairs in range, and each actor is told which rows list it.
 *
 * A step makes the new rows in order of place, where footprints are at hand (rows.c). It compares
 * them with the old in order of seat, which is the order of the deltas, and sorts the changes by
 * elder (changes.c). Only publishing writes to the lists (publish.c).
 *
 * When all rows are made and many pairs change, telling each elder of each change costs more than
 * to find its juniors along with its own elders. That is called relisting. */
#ifndef SL_MATRIX_SPARSE_SPARSE_H
#define SL_MATRIX_SPARSE_SPARSE_H

#include "matrix/news.h"
#include "matrix/schedule.h"
#include "matrix/sparse/entry.h"
#include "matrix/sparse/shelves.h"
#include "matrix/sparse/spots.h"

/* Beyond SL_SHORT_LIST entries, a list loses all that it must in one pass, not one by one. */
enum { SL_MOST_PARTS = 64, SL_SHORT_LIST = 256 };

/* Zero entries follow a part's changes, so that whoever reads them can look this far ahead. */
enum { SL_CHANGE_SLACK = 16 };

/* A row as this step made it. Its records follow the entries, or when relisting its juniors do. */
typedef struct sl_draft {
    uint32_t *entries; /* NULL if it is not made yet */
    uint32_t count, juniors, pairs;
} sl_draft;

/* A row that differs from its draft. Its changes are in the part's `added` and `dropped`. */
typedef struct sl_revision {
    uint32_t seat, added, dropped;
} sl_revision;

/* A change, as its elder gets it. */
typedef struct sl_notice {
    uint32_t elder; /* its seat; in an inbox, its slot */
    uint32_t entry; /* with the owner's seat */
} sl_notice;

/* The work on one range of seats. */
typedef struct sl_part {
    sl_revision *revisions;
    uint32_t revision_count;
    uint32_t *added, *dropped;
    size_t added_count, dropped_count;
    sl_notice *notices; /* by the elder's part p: from starts[2p] dropped, from [2p + 1] added */
    size_t starts[2 * SL_MOST_PARTS + 1];
    sl_notice *inbox; /* all those for its own seats: the dropped, then the added */
    size_t inbox_dropped, inbox_count;
    sl_news_count count, before;
    sl_tally gained; /* modulo 2^64 */
} sl_part;

typedef struct sl_sparse {
    sl_shelves owned;  /* ascending */
    sl_shelves listed; /* in no order */
    sl_spots spots;

    /* Of the step, and by seat. */
    uint64_t *wanted;  /* rows to refresh */
    uint64_t *touched; /* those, and the rows that lose a removed actor */
    sl_draft *drafts;
    uint32_t *weights; /* pairs in range now; for a budget */
    uint32_t *struck;  /* by slot: entries that a long list is about to lose; zero between steps */
    sl_part *parts;
    uint32_t part_count, part_shift;
    bool relisting;       /* every draft has its actor's new list too, so no notices are sent */
    uint64_t nanoseconds; /* an estimate for comparing the rows */
} sl_sparse;

static inline size_t sl_draft_entry_bytes(uint32_t count)
{
    return (count * sizeof(uint32_t) + 15) / 16 * 16;
}

static inline char *sl_draft_records(const sl_draft *draft)
{
    return (char *)draft->entries + sl_draft_entry_bytes(draft->count);
}

/* Room for `count` entries and their records or `juniors`. */
static inline sightline_status sl_draft_start(sl_draft *draft, sl_purse *purse, uint32_t count,
                                              uint32_t juniors, size_t record_size)
{
    void *taken = NULL;
    SL_TRY(
        sl_purse_take(purse, sl_draft_entry_bytes(count + juniors) + count * record_size, &taken));
    draft->entries = taken;
    draft->count = count;
    draft->juniors = juniors;
    return SIGHTLINE_OK;
}

struct sl_walk;

void sl_sparse_destroy(sl_sparse *sparse, sl_memory *memory);
sightline_status sl_sparse_walk(struct sl_walk *walk, bool advance);
void sl_sparse_publish(struct sl_walk *walk);
void sl_sparse_abandon(sl_sparse *sparse);

/* Goes over to roster->renumbered. */
void sl_sparse_close(struct sl_walk *walk);

/* The phases of the walk. */

/* Stirs the rows that the watch's changes and the edits may have altered. */
sightline_status sl_sparse_stir(const struct sl_walk *walk);

/* SIGHTLINE_ERROR_BUDGET if a crowd has put far more pairs in range than the budget can hold. */
sightline_status sl_sparse_check_crowd(const struct sl_walk *walk);

/* For the wanted rows: their `weights`, or their drafts. `pairs` is a guess at their size. */
sightline_status sl_sparse_weigh(const struct sl_walk *walk, uint64_t rows, uint64_t pairs);
sightline_status sl_sparse_draft(const struct sl_walk *walk, uint64_t rows, uint64_t pairs);

/* Finds the changes in the touched rows, and makes room for all of them. */
sightline_status sl_sparse_compare(struct sl_walk *walk, uint64_t rows, uint64_t pairs);

#endif
