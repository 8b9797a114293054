/* Who stands where: for each patch of 8 x 8 cells, a list of the actors whose own cell is in it.
 * The order within a list depends on the schedule, so no result may. */
#ifndef SL_SPATIAL_SPATIAL_GRID_H
#define SL_SPATIAL_SPATIAL_GRID_H

#include "actors/actor_table.h"
#include "jobs/parallel_for.h"

/* Actors that cover several cells are also in a second set of lists, by squares of 64 x 64. */
enum { SL_BUCKET_SHIFT = 3, SL_LARGE_BUCKET_SHIFT = 6 };

typedef struct sl_spatial_grid {
    uint32_t columns, rows;
    uint32_t *heads;
    sl_link *links; /* by slot */
    bool large;     /* it is that second set */
} sl_spatial_grid;

/* An actor that changes list. Each end is a place: 0 for none, else the first cell of its patch,
 * and whether it is large. */
typedef struct sl_bucket_move {
    uint32_t slot, from, to;
} sl_bucket_move;

enum { SL_KEY_LARGE = 1, SL_KEY_ON_MAP = 2, SL_KEY_Y_SHIFT = 16 };

static inline uint32_t sl_cell_key(int16_t x, int16_t y)
{
    return (uint32_t)(uint16_t)y << SL_KEY_Y_SHIFT | (uint16_t)x;
}

static inline uint32_t sl_bucket_key(uint32_t packed_cell, bool large)
{
    const uint32_t within = (1U << SL_BUCKET_SHIFT) - 1;
    return (packed_cell & ~(within << SL_KEY_Y_SHIFT | within)) | SL_KEY_ON_MAP |
           (large ? SL_KEY_LARGE : 0);
}

static inline uint32_t sl_bucket_key_of(const sl_actor_state *state)
{
    return sl_is_actor_on_map(state)
               ? sl_bucket_key(sl_cell_key(state->x, state->y), sl_is_large(state))
               : 0;
}

/* Both give SL_NO_SLOT at the end of the list. */
static inline uint32_t sl_spatial_first(const sl_spatial_grid *places, uint32_t column,
                                        uint32_t row)
{
    return places->heads[(size_t)row * places->columns + column] - 1;
}

static inline uint32_t sl_spatial_next(const sl_spatial_grid *places, uint32_t slot)
{
    return places->links[slot].next - 1;
}

/* Creates the lists on first use, and grows them to the actors' capacity. */
sightline_status sl_spatial_reserve(sl_spatial_grid *places, const sl_actors *actors);
void sl_spatial_destroy(sl_spatial_grid *places, sl_memory *memory);

enum { SL_BUCKET_MOVES_PER_JOB = 1300 };

/* Carries out the `total` crossings of this step, or takes them back. Those of a page start at
 * the index of its first slot. */
void sl_spatial_apply_moves(sl_spatial_grid *places, sl_dispatcher *dispatcher,
                            const sl_actors *actors, const sl_bucket_move *crossings, size_t total,
                            bool back);

#endif
