/* A list of entries for each slot, perhaps with a record for each. The lists of 64 slots lie side
 * by side in one block, each with some room to grow, and are packed anew when one needs more. */
#ifndef SL_MATRIX_SPARSE_SHELVES_H
#define SL_MATRIX_SPARSE_SHELVES_H

#include "base/bitset.h"
#include "base/memory.h"
#include "matrix/sparse/entry.h"
#include "matrix/sparse/kernels.h"
#include "platform/atomic.h"

enum { SL_RACK_SLOTS = 64 };

typedef struct sl_shelf {
    uint32_t offset, count;
    uint32_t room;     /* a multiple of 8, so that a kernel can read whole vectors */
    uint32_t promised; /* entries that this step may add */
} sl_shelf;

typedef struct sl_rack {
    uint32_t *entries;
    char *records;
} sl_rack;

typedef struct sl_shelves {
    sl_shelf *shelves; /* by slot */
    sl_rack *racks;
    uint8_t *cramped; /* by rack; ck_pr */
    uint32_t rack_count;
    size_t record_size;
} sl_shelves;

static inline uint32_t *sl_shelf_entries(const sl_shelves *shelves, uint32_t slot)
{
    uint32_t *entries = shelves->racks[slot / SL_RACK_SLOTS].entries;
    return entries ? entries + shelves->shelves[slot].offset : NULL;
}

static inline char *sl_shelf_record(const sl_shelves *shelves, uint32_t slot, uint32_t index)
{
    return shelves->racks[slot / SL_RACK_SLOTS].records +
           (shelves->shelves[slot].offset + (size_t)index) * shelves->record_size;
}

SL_PREFETCHER sl_prefetch_shelf(const sl_shelves *shelves, uint32_t slot)
{
    sl_prefetch_words(sl_shelf_entries(shelves, slot), shelves->shelves[slot].count);
}

/* Jobs may promise at once, for different slots. */
static inline void sl_shelf_promise(sl_shelves *shelves, uint32_t slot, uint32_t more)
{
    sl_shelf *shelf = &shelves->shelves[slot];
    shelf->promised += more;
    if (shelf->count + shelf->promised > shelf->room) {
        /* Every writer stores the same value, and a later round reads it. */
        ck_pr_store_8(&shelves->cramped[slot / SL_RACK_SLOTS], 1);
    }
}

/* Replaces a list without records if the new one fits, and returns whether it did. Otherwise it
 * promises the room. Until the promise ends, the shelf has room for the old list as well. */
static inline bool sl_shelf_replace(sl_shelves *shelves, uint32_t slot, sl_entries fresh)
{
    sl_shelf *shelf = &shelves->shelves[slot];
    uint32_t most = sl_max_u32(shelf->count, fresh.count);
    if (most > shelf->room || shelves->record_size > 0) {
        sl_shelf_promise(shelves, slot, most - shelf->count);
        return false;
    }
    if (fresh.items && fresh.count > 0) {
        sl_copy_entries(sl_shelf_entries(shelves, slot), fresh.items, fresh.count);
    }
    shelf->count = fresh.count;
    shelf->promised = most - fresh.count;
    return true;
}

/* Adds an entry that was promised. */
static inline void sl_shelf_push(sl_shelves *shelves, uint32_t slot, uint32_t entry)
{
    sl_shelf *shelf = &shelves->shelves[slot];
    shelf->promised--;
    shelves->racks[slot / SL_RACK_SLOTS].entries[shelf->offset + shelf->count++] = entry;
}

void sl_shelves_destroy(sl_shelves *shelves, sl_memory *memory);
sightline_status sl_shelves_cover(sl_shelves *shelves, sl_memory *memory, uint32_t slots);

/* Makes room in one rack for what was promised. The lists keep their contents. */
sightline_status sl_shelves_make_room(sl_shelves *shelves, sl_memory *memory, uint32_t rack);

/* Changes a sorted list by sorted changes, for which it has room. What is dropped is in it, and
 * with records nothing is added. */
void sl_shelf_amend(sl_shelves *shelves, uint32_t slot, sl_entries dropped, sl_entries added);

void sl_shelves_break_promises(sl_shelves *shelves);

/* Gives each entry in the rack the seat numbers[seat]. */
void sl_shelves_renumber(sl_shelves *shelves, uint32_t rack, const uint32_t *numbers);

#endif
