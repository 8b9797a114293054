/* The store for SIGHTLINE_PAIR_RANGE_SIGHT: each actor's row lists its elders in visible pairs, or
 * with records in all pairs in range, and each actor is told which rows list it.
 *
 * A step follows up the actors that changed, to learn which rows are stale (stir.c). It makes those
 * of the slice anew in order of place, where footprints are at hand (rows.c). It compares them with
 * the old in order of seat, which is that of the deltas, and sorts the changes by elder
 * (changes.c). Publishing tells the elders (publish.c).
 *
 * A new row that fits replaces the old one as they are compared, while both are in the cache. No
 * query runs during a step, and a step that fails takes the changes back (undo.c).
 *
 * An actor that has found its juniors along with its elders need not be told of changes: it is
 * *relisted*. All are when all rows are made and many pairs change. */
#ifndef SL_MATRIX_SPARSE_SPARSE_H
#define SL_MATRIX_SPARSE_SPARSE_H

#include "matrix/marks.h"
#include "matrix/news.h"
#include "matrix/schedule.h"
#include "matrix/sparse/entry.h"
#include "matrix/sparse/shelves.h"
#include "matrix/sparse/spots.h"

/* Beyond SL_SHORT_LIST entries, a list loses all that it must in one pass, not one by one. */
enum { SL_MOST_PARTS = 64, SL_SHORT_LIST = 256 };

/* Zero entries follow a part's changes, so that whoever reads them can look this far ahead. */
enum { SL_CHANGE_SLACK = 16 };

/* A change that an elder sends to a row which is not made anew. */
typedef struct sl_amendment {
    const struct sl_amendment *next;
    uint32_t change;
    bool added;
} sl_amendment;

/* What this step does to one row. It is all zero between steps. */
typedef struct sl_draft {
    union {
        /* If it is made anew. Its records follow, or if it is relisted its juniors. */
        uint32_t *entries;
        void *amendments; /* otherwise; ck_pr */
    };
    uint32_t count, juniors;
    uint32_t pairs; /* if it is not made anew, what it gains; ck_pr */
    bool made;
    bool row_replaced, list_replaced; /* on their shelves */
} sl_draft;

/* A guess at some work, for cutting jobs. */
typedef struct sl_row_load {
    uint64_t rows, pairs;
} sl_row_load;

/* A row that may change. Its changes are in the part's `added` and `dropped`. */
typedef struct sl_revision {
    uint32_t seat, slot, added, dropped;
} sl_revision;

/* A change, as its elder gets it. */
typedef struct sl_notice {
    uint32_t elder; /* its seat; in an inbox, its slot */
    uint32_t entry; /* with the owner's seat */
} sl_notice;

/* The work on one range of seats. */
typedef struct sl_part {
    _Alignas(SL_CACHE_LINE) sl_revision *revisions; /* each job writes its own part all along */
    uint32_t revision_count;
    bool compared; /* the revisions and their changes are complete */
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
    uint64_t *stale;    /* by seat: rows whose answers or number of pairs may be wrong */
    uint64_t unsampled; /* actors that have changed since the last look for a crowd */

    /* Of the step, and by seat. */
    uint64_t *wanted;  /* rows to make anew */
    uint64_t *touched; /* all rows that may change; zero between steps */
    sl_draft *drafts;
    uint32_t *weights; /* pairs in range now; for a budget */
    uint32_t *struck;  /* by slot: entries that a long list is about to lose; zero between steps */
    sl_part *parts;
    uint32_t part_count; /* zero between steps */
    uint32_t part_shift;
    bool amending;  /* the actors that changed are made anew and relisted, and amend other rows */
    bool relisting; /* all are relisted, so no notices are sent */
    uint64_t nanoseconds; /* an estimate for comparing the rows */
} sl_sparse;

static inline size_t sl_draft_entry_bytes(uint32_t count)
{
    return (count * sizeof(uint32_t) + 15) / 16 * 16;
}

static inline sl_entries sl_draft_juniors(const sl_draft *draft)
{
    return (sl_entries){draft->juniors > 0 ? draft->entries + draft->count : NULL, draft->juniors};
}

static inline char *sl_draft_records(const sl_draft *draft)
{
    return (char *)draft->entries + sl_draft_entry_bytes(draft->count);
}

/* Sends a change, which names the owner, from the elder. Any number of jobs may at once. */
static inline sightline_status sl_sparse_amend(const sl_sparse *sparse, sl_purse *purse,
                                               uint32_t elder, uint32_t change, bool added)
{
    uint32_t owner = sl_entry_seat(change);
    void *taken = NULL;
    SL_TRY(sl_purse_take(purse, sizeof(sl_amendment), &taken));
    /* The chain is followed only after the round. */
    const sl_amendment *next = ck_pr_fas_ptr(&sparse->drafts[owner].amendments, taken);
    *(sl_amendment *)taken =
        (sl_amendment){next, sl_entry(elder, change & (SL_ENTRY_QUIET | SL_ENTRY_ANSWER)), added};
    sl_atomic_bitset_add(sparse->touched, owner);
    return SIGHTLINE_OK;
}

struct sl_walk;

void sl_sparse_destroy(sl_sparse *sparse, sl_memory *memory);
sightline_status sl_sparse_walk(struct sl_walk *walk, bool advance);
void sl_sparse_publish(struct sl_walk *walk);
void sl_sparse_abandon(sl_sparse *sparse, const sl_roster *roster);

/* Makes every `listed` shelf from the rows. Each must have room. */
void sl_sparse_list_all(sl_sparse *sparse, const sl_roster *roster);

/* Goes over to roster->renumbered. */
void sl_sparse_close(struct sl_walk *walk);

/* The phases of the walk. */

/* That of so many rows of the mean size. */
sl_row_load sl_sparse_load(const struct sl_walk *walk, uint64_t rows);

/* Adds the actors near an edit to those that the watch found changed, by the last frame's spots. */
sightline_status sl_sparse_mark_viewers(const struct sl_walk *walk);

/* Finds the rows that the changed actors alter, and amends them or makes them stale. */
sightline_status sl_sparse_stir(const struct sl_walk *walk, bool advance);

/* SIGHTLINE_ERROR_BUDGET if a crowd has put far more pairs in range than the budget can hold. */
sightline_status sl_sparse_check_crowd(const struct sl_walk *walk);

/* For the wanted rows: their `weights`, or their drafts. */
sightline_status sl_sparse_weigh(const struct sl_walk *walk, sl_row_load load);
sightline_status sl_sparse_draft(const struct sl_walk *walk, sl_row_load load);

/* Finds the changes in the touched rows, and makes room for all of them. */
sightline_status sl_sparse_compare(struct sl_walk *walk, sl_row_load load);

#endif
