/* Who stands where: for each patch of 8 x 8 cells, a list of the actors whose own cell is in it.
 * The order within a list depends on the schedule, so no result may. */
#ifndef SL_ACTORS_PLACES_H
#define SL_ACTORS_PLACES_H

#include "actors/table.h"

enum { SL_PATCH_SHIFT = 3 };

/* Slots are stored plus one, so that zeroed memory is empty. */
typedef struct sl_link {
    uint32_t next, previous;
} sl_link;

typedef struct sl_places {
    uint32_t columns, rows;
    uint32_t *heads;
    sl_link *links; /* by slot */
} sl_places;

/* Both give SL_NO_SLOT at the end of the list. */
static inline uint32_t sl_places_first(const sl_places *places, uint32_t column, uint32_t row)
{
    return places->heads[(size_t)row * places->columns + column] - 1;
}

static inline uint32_t sl_places_next(const sl_places *places, uint32_t slot)
{
    return places->links[slot].next - 1;
}

#endif
