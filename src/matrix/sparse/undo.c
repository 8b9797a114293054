/* Taking back what a failed step has written to the shelves. */
#include "matrix/store.h"

#include <string.h>

void sl_sparse_list_all(sl_sparse *sparse, const sl_roster *roster)
{
    for (size_t slot = 0; slot < (size_t)sparse->listed.rack_count * SL_RACK_SLOTS; slot++) {
        sparse->listed.shelves[slot].count = 0;
    }
    for (uint32_t owner = 0; owner < roster->settled; owner++) {
        uint32_t slot = sl_slot_at(roster, owner);
        const uint32_t *entries = sl_shelf_entries(&sparse->owned, slot);
        uint32_t count =
            sl_bitset_has(roster->vacant, owner) ? 0 : sparse->owned.shelves[slot].count;
        for (uint32_t i = 0; i < count; i++) {
            sl_shelf_push(&sparse->listed, sl_slot_at(roster, sl_entry_seat(entries[i])),
                          sl_entry(owner, entries[i] & SL_ENTRY_ANSWER));
        }
    }
}

/* Returns whether any of the part's actors was relisted. */
static bool restore_rows(sl_sparse *sparse, const sl_part *part)
{
    sl_entries added = {part->added, 0};
    sl_entries dropped = {part->dropped, 0};
    bool relisted = false;
    for (uint32_t i = 0; i < part->revision_count; i++) {
        sl_revision row = part->revisions[i];
        added = (sl_entries){added.items + added.count, row.added};
        dropped = (sl_entries){dropped.items + dropped.count, row.dropped};
        if (sparse->drafts[row.seat].row_replaced) {
            sl_shelf_amend(&sparse->owned, row.slot, added, dropped);
        }
        relisted = relisted || sparse->drafts[row.seat].list_replaced;
    }
    return relisted;
}

void sl_sparse_abandon(sl_sparse *sparse, const sl_roster *roster)
{
    bool relisted = false;
    while (sparse->part_count > 0) {
        const sl_part *part = &sparse->parts[--sparse->part_count];
        relisted = (part->compared && restore_rows(sparse, part)) || relisted;
    }
    if (relisted) {
        sl_sparse_list_all(sparse, roster);
    }
    sl_shelves_break_promises(&sparse->owned);
    sl_shelves_break_promises(&sparse->listed);
    if (sparse->drafts) {
        memset(sparse->drafts, 0, sl_allocation_size(sparse->drafts));
        memset(sparse->touched, 0, sl_allocation_size(sparse->touched));
    }
}
