/* Who stands where: for each patch of 8 x 8 cells, a list of the actors whose own cell is in it.
 * The order within a list depends on the schedule, so no result may. */
#ifndef SL_ACTORS_PLACES_H
#define SL_ACTORS_PLACES_H

#include "actors/table.h"
#include "jobs/parallel_for.h"

/* Actors that cover several cells are also in a second set of lists, by squares of 64 x 64. */
enum { SL_PATCH_SHIFT = 3, SL_LARGE_SHIFT = 6 };

typedef struct sl_places {
    uint32_t columns, rows;
    uint32_t *heads;
    sl_link *links; /* by slot */
    bool large;     /* it is that second set */
} sl_places;

/* An actor that changes list. Each end is a place: 0 for none, else the first cell of its patch,
 * and whether it is large. */
typedef struct sl_crossing {
    uint32_t slot, from, to;
} sl_crossing;

enum { SL_PLACE_LARGE = 1, SL_PLACE_TAKEN = 2, SL_PLACE_ROW = 16 };

static inline uint32_t sl_cell_packed(int16_t x, int16_t y)
{
    return (uint32_t)(uint16_t)y << SL_PLACE_ROW | (uint16_t)x;
}

static inline uint32_t sl_place_at(uint32_t packed_cell, bool large)
{
    const uint32_t within = (1U << SL_PATCH_SHIFT) - 1;
    return (packed_cell & ~(within << SL_PLACE_ROW | within)) | SL_PLACE_TAKEN |
           (large ? SL_PLACE_LARGE : 0);
}

static inline uint32_t sl_place_of(const sl_state *state)
{
    return sl_is_placed(state) ? sl_place_at(sl_cell_packed(state->x, state->y), sl_is_large(state))
                               : 0;
}

/* Both give SL_NO_SLOT at the end of the list. */
static inline uint32_t sl_places_first(const sl_places *places, uint32_t column, uint32_t row)
{
    return places->heads[(size_t)row * places->columns + column] - 1;
}

static inline uint32_t sl_places_next(const sl_places *places, uint32_t slot)
{
    return places->links[slot].next - 1;
}

/* Creates the lists on first use, and grows them to the actors' capacity. */
sightline_status sl_places_reserve(sl_places *places, const sl_actors *actors);
void sl_places_destroy(sl_places *places, sl_memory *memory);

enum { SL_CROSSINGS_PER_JOB = 1300 };

/* Carries out the `total` crossings of this step, or takes them back. Those of a page start at
 * the index of its first slot. */
void sl_places_cross(sl_places *places, sl_dispatcher *dispatcher, const sl_actors *actors,
                     const sl_crossing *crossings, size_t total, bool back);

#endif
