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

void sl_sparse_abandon(sl_sparse *sparse, const sl_roster *roster)
{
    size_t drafts = sl_block_size(sparse->drafts) / sizeof(sl_draft);
    bool relisted = false;
    for (uint32_t seat = 0; seat < roster->count && seat < drafts; seat++) {
        const sl_draft *draft = &sparse->drafts[seat];
        if (draft->row_replaced) {
            sl_shelf_amend(&sparse->owned, sl_slot_at(roster, seat),
                           (sl_entries){draft->changes, draft->added},
                           (sl_entries){draft->changes + draft->added, draft->dropped});
        }
        relisted = relisted || draft->list_replaced;
        sparse->drafts[seat] = (sl_draft){0};
    }
    if (relisted) {
        sl_sparse_list_all(sparse, roster);
    }
    sl_shelves_break_promises(&sparse->owned);
    sl_shelves_break_promises(&sparse->listed);
    if (sparse->touched) {
        memset(sparse->touched, 0, sl_block_size(sparse->touched));
    }
}
