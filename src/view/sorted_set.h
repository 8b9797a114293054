/* A sorted list of one kind of thing that a view knows, with what the last packet changed in it. A
 * packet is read into a spare ledger, so that a bad one leaves the present one as it was. */
#ifndef SL_VIEW_SORTED_SET_H
#define SL_VIEW_SORTED_SET_H

#include <sightline/common.h>

typedef struct sl_shelf {
    void *items;
    size_t count;
    size_t room; /* bytes */
} sl_shelf;

typedef struct sl_ledger {
    sl_shelf known, gained, lost;
} sl_ledger;

typedef struct sl_ledger_kind {
    size_t item_size;
    uint64_t (*key)(const void *item);
    bool detailed; /* a packet names a lost item by its key, and the rest is filled in */
} sl_ledger_kind;

/* Makes the shelf hold `count` items of no particular value. */
sightline_status sl_shelf_prepare(sl_shelf *shelf, const sightline_allocator *allocator,
                                  size_t count, size_t item_size);

void sl_ledger_destroy(sl_ledger *ledger, const sightline_allocator *allocator);

/* Makes `known` from `before`, `gained` and `lost`. SIGHTLINE_ERROR_DAMAGED if something is lost
 * that was not there. */
sightline_status sl_ledger_merge(sl_ledger *ledger, const sl_shelf *before,
                                 const sl_ledger_kind *kind, const sightline_allocator *allocator);

/* Makes `gained` and `lost` from `before` and `known`. */
sightline_status sl_ledger_compare(sl_ledger *ledger, const sl_shelf *before,
                                   const sl_ledger_kind *kind,
                                   const sightline_allocator *allocator);

#endif
