#include "matrix/roster.h"

#include <string.h>

void sl_roster_destroy(sl_roster *roster, sl_memory *memory)
{
    sl_release(memory, roster->seats);
    sl_release(memory, roster->by_slot);
    sl_release(memory, roster->renumbered);
    sl_release(memory, roster->vacant);
    sl_release(memory, roster->leaving);
}

static sightline_status reserve_seats(sl_roster *roster, sl_memory *memory, size_t count)
{
    size_t words = sl_words_for(count);
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, count, sizeof(sl_seat), &roster->seats));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, count + 1, sizeof(uint32_t), &roster->renumbered));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, words, sizeof(uint64_t), &roster->vacant));
    return sl_grow(memory, SL_MEMORY_PAIRS, words, sizeof(uint64_t), &roster->leaving);
}

sightline_status sl_roster_admit(sl_roster *roster, sl_memory *memory, const sl_actors *actors,
                                 const sl_actor_state *states)
{
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, actors->slots, sizeof(uint32_t), &roster->by_slot));
    roster->slots = actors->slots;

    uint32_t first = actors->spawn_index_count;
    while (first > 0 && sl_seat_of(roster, actors->by_spawn_index[first - 1]) == SL_NO_SEAT) {
        first--;
    }
    SL_TRY(
        reserve_seats(roster, memory, (size_t)roster->count + actors->spawn_index_count - first));
    for (uint32_t rank = first; rank < actors->spawn_index_count; rank++) {
        uint32_t slot = actors->by_spawn_index[rank];
        if (slot != SL_NO_SLOT && sl_is_actor(&states[slot])) {
            roster->seats[roster->count] =
                (sl_seat){sl_actor_handle(actors, states, slot), states[slot].id};
            roster->by_slot[slot] = ++roster->count;
        }
    }
    return SIGHTLINE_OK;
}

static void forget_leavers(sl_roster *roster)
{
    if (roster->leavers > 0) {
        memset(roster->leaving, 0, sl_words_for(roster->count) * sizeof(uint64_t));
        roster->leavers = 0;
    }
}

void sl_roster_settle(sl_roster *roster)
{
    for (uint32_t seat = sl_next_leaver(roster, 0); seat < roster->count;
         seat = sl_next_leaver(roster, seat + 1)) {
        roster->by_slot[sl_slot_at(roster, seat)] = 0;
        sl_bitset_add(roster->vacant, seat);
    }
    roster->vacancies += roster->leavers;
    forget_leavers(roster);
    roster->settled = roster->count;
}

void sl_roster_undo(sl_roster *roster)
{
    forget_leavers(roster);
    while (roster->count > roster->settled) {
        roster->by_slot[sl_slot_at(roster, --roster->count)] = 0;
    }
}

void sl_roster_renumber(const sl_roster *roster, uint32_t *numbers)
{
    uint32_t occupied = 0;
    for (uint32_t seat = 0; seat < roster->count; seat++) {
        numbers[seat] = occupied;
        occupied += !sl_bitset_has(roster->vacant, seat);
    }
    numbers[roster->count] = occupied;
}

void sl_roster_close(sl_roster *roster)
{
    uint32_t kept = 0;
    for (uint32_t seat = 0; seat < roster->count; seat++) {
        if (!sl_bitset_has(roster->vacant, seat)) {
            roster->seats[kept] = roster->seats[seat];
            roster->by_slot[sl_slot_at(roster, kept)] = kept + 1;
            kept++;
        }
    }
    memset(roster->vacant, 0, sl_words_for(roster->count) * sizeof(uint64_t));
    roster->count = kept;
    roster->settled = kept;
    roster->vacancies = 0;
}
