#include "matrix/sparse/shelves.h"

#include <string.h>

void sl_shelves_destroy(sl_shelves *shelves, sl_memory *memory)
{
    for (uint32_t rack = 0; rack < shelves->rack_count; rack++) {
        sl_release(memory, shelves->racks[rack].entries);
        sl_release(memory, shelves->racks[rack].records);
    }
    sl_release(memory, shelves->shelves);
    sl_release(memory, shelves->racks);
    sl_release(memory, shelves->cramped);
}

sightline_status sl_shelves_cover(sl_shelves *shelves, sl_memory *memory, uint32_t slots)
{
    uint32_t racks = (slots + SL_RACK_SLOTS - 1) / SL_RACK_SLOTS;
    if (racks <= shelves->rack_count) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, (size_t)racks * SL_RACK_SLOTS, sizeof(sl_shelf),
                   &shelves->shelves));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, racks, sizeof(sl_rack), &shelves->racks));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, racks, 1, &shelves->cramped));
    shelves->rack_count = racks;
    return SIGHTLINE_OK;
}

static void move_shelf(sl_shelves *shelves, uint32_t slot, uint32_t offset)
{
    sl_shelf *shelf = &shelves->shelves[slot];
    const sl_rack *rack = &shelves->racks[slot / SL_RACK_SLOTS];
    size_t size = shelves->record_size;
    memmove(rack->entries + offset, rack->entries + shelf->offset, shelf->count * sizeof(uint32_t));
    if (size > 0) {
        memmove(rack->records + offset * size, rack->records + shelf->offset * size,
                shelf->count * size);
    }
    shelf->offset = offset;
}

static uint32_t room_for(const sl_shelf *shelf)
{
    uint32_t needed = shelf->count + shelf->promised;
    return (needed + needed / 4 + 16) / 8 * 8;
}

sightline_status sl_shelves_make_room(sl_shelves *shelves, sl_memory *memory, uint32_t rack)
{
    if (!shelves->cramped[rack]) {
        return SIGHTLINE_OK;
    }
    uint32_t first = rack * SL_RACK_SLOTS;
    sl_shelf *row = &shelves->shelves[first];
    uint32_t offsets[SL_RACK_SLOTS + 1] = {0};
    for (uint32_t i = 0; i < SL_RACK_SLOTS; i++) {
        offsets[i + 1] = offsets[i] + room_for(&row[i]);
    }
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, offsets[SL_RACK_SLOTS], sizeof(uint32_t),
                   &shelves->racks[rack].entries));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, offsets[SL_RACK_SLOTS], shelves->record_size,
                   &shelves->racks[rack].records));
    /* The lists keep their order, so in these two orders none lands on one that has yet to move. */
    for (uint32_t i = 0; i < SL_RACK_SLOTS; i++) {
        row[i].room = offsets[i + 1] - offsets[i];
        if (offsets[i] < row[i].offset) {
            move_shelf(shelves, first + i, offsets[i]);
        }
    }
    for (uint32_t i = SL_RACK_SLOTS; i-- > 0;) {
        if (offsets[i] > row[i].offset) {
            move_shelf(shelves, first + i, offsets[i]);
        }
    }
    shelves->cramped[rack] = 0;
    return SIGHTLINE_OK;
}

static void drop_entries(sl_shelves *shelves, uint32_t slot, sl_entries dropped)
{
    uint32_t *entries = sl_shelf_entries(shelves, slot);
    uint32_t count = shelves->shelves[slot].count;
    uint32_t gone = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t entry = entries[i];
        entries[i - gone] = entry;
        if (shelves->record_size > 0) {
            memmove(sl_shelf_record(shelves, slot, i - gone), sl_shelf_record(shelves, slot, i),
                    shelves->record_size);
        }
        if (gone < dropped.count && sl_entry_seat(entry) == sl_entry_seat(dropped.items[gone])) {
            gone++;
        }
    }
    shelves->shelves[slot].count = count - gone;
}

void sl_shelf_amend(sl_shelves *shelves, uint32_t slot, sl_entries dropped, sl_entries added)
{
    sl_shelf *shelf = &shelves->shelves[slot];
    uint32_t *entries = sl_shelf_entries(shelves, slot);
    if (dropped.count > 0) {
        drop_entries(shelves, slot, dropped);
    }
    for (uint32_t old = shelf->count, left = added.count; left > 0; left--) {
        uint32_t entry = added.items[left - 1] & ~(uint32_t)SL_ENTRY_QUIET;
        for (; old > 0 && entries[old - 1] > entry; old--) {
            entries[old - 1 + left] = entries[old - 1];
        }
        entries[old - 1 + left] = entry;
    }
    shelf->count += added.count;
}

void sl_shelves_break_promises(sl_shelves *shelves)
{
    for (size_t slot = 0; slot < (size_t)shelves->rack_count * SL_RACK_SLOTS; slot++) {
        shelves->shelves[slot].promised = 0;
        shelves->cramped[slot / SL_RACK_SLOTS] = 0;
    }
}

void sl_shelves_renumber(sl_shelves *shelves, uint32_t rack, const uint32_t *numbers)
{
    for (uint32_t slot = rack * SL_RACK_SLOTS; slot < (rack + 1) * SL_RACK_SLOTS; slot++) {
        uint32_t *entries = sl_shelf_entries(shelves, slot);
        for (uint32_t i = 0, count = shelves->shelves[slot].count; i < count; i++) {
            entries[i] = sl_entry(numbers[sl_entry_seat(entries[i])], entries[i] & SL_ENTRY_ANSWER);
        }
    }
}
