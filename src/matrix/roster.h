/* The matrix's own numbering of actors. Seats are in order of spawning, and unlike ranks they last
 * until the matrix itself closes the gaps, so that stored pairs can name them. Of two actors the
 * younger *owns* their pair and the other is its *elder*: a spawn never changes an existing row. */
#ifndef SL_MATRIX_ROSTER_H
#define SL_MATRIX_ROSTER_H

#include "actors/actor_table.h"

#define SL_NO_SEAT UINT32_MAX

/* All that a delta says of an actor. */
typedef struct sl_seat {
    sightline_actor actor;
    uint64_t id;
} sl_seat;

typedef struct sl_roster {
    sl_seat *seats;
    uint32_t *by_slot;    /* the seat plus one, or 0 */
    uint32_t *renumbered; /* see sl_roster_renumber */
    uint64_t *vacant;     /* removed in an earlier step */
    uint64_t *leaving;    /* removed in this one */
    uint32_t count;
    uint32_t settled; /* the seats from here on were taken in this step */
    uint32_t vacancies, leavers;
    uint32_t slots; /* that `by_slot` covers */
} sl_roster;

/* The first set bit from `from` on, or `end` if there is none before it. */
static inline uint32_t sl_next_set(const uint64_t *words, uint32_t from, uint32_t end)
{
    while (from < end) {
        uint64_t rest = words[from / 64] >> (from % 64);
        if (rest != 0) {
            return sl_min_u32(from + sl_lowest_bit(rest), end);
        }
        from = (from | 63) + 1;
    }
    return end;
}

static inline uint32_t sl_seat_of(const sl_roster *roster, uint32_t slot)
{
    return slot < roster->slots ? roster->by_slot[slot] - 1 : SL_NO_SEAT;
}

static inline uint32_t sl_slot_at(const sl_roster *roster, uint32_t seat)
{
    return sl_handle_slot(roster->seats[seat].actor.bits);
}

static inline bool sl_seat_is_gone(const sl_roster *roster, uint32_t seat)
{
    return ((roster->vacant[seat / 64] | roster->leaving[seat / 64]) & sl_bit(seat)) != 0;
}

static inline uint32_t sl_roster_living(const sl_roster *roster)
{
    return roster->count - roster->vacancies - roster->leavers;
}

static inline uint32_t sl_next_leaver(const sl_roster *roster, uint32_t from)
{
    return roster->leavers ? sl_next_set(roster->leaving, from, roster->count) : roster->count;
}

void sl_roster_destroy(sl_roster *roster, sl_memory *memory);

/* Seats the actors of `states` that have none. */
sightline_status sl_roster_admit(sl_roster *roster, sl_memory *memory, const sl_actors *actors,
                                 const sl_actor_state *states);

/* One of these ends each step. */
void sl_roster_settle(sl_roster *roster);
void sl_roster_undo(sl_roster *roster);

/* For each seat, and for `count`, the number of occupied seats before it. */
void sl_roster_renumber(const sl_roster *roster, uint32_t *numbers);

/* Closes the gaps. Whoever names seats must first go over to `renumbered`. */
void sl_roster_close(sl_roster *roster);

#endif
