/* A bucket move records that an actor changes bucket in the spatial grid. The change summary writes
 * the moves of a step, and spatial/spatial_grid.h applies them. The world owns their array. */
#ifndef SL_ACTORS_BUCKET_MOVE_H
#define SL_ACTORS_BUCKET_MOVE_H

#include "actors/actor_state.h"

/* A bucket is one patch of 8 x 8 cells. */
enum { SL_BUCKET_SHIFT = 3 };

/* A bucket key is the cell key of the bucket's first cell, with two flags in the low bits of x,
 * which are always zero there. The key 0 means that the actor is in no bucket. */
enum { SL_KEY_LARGE = 1, SL_KEY_ON_MAP = 2, SL_KEY_Y_SHIFT = 16 };

typedef struct sl_bucket_move {
    uint32_t slot;
    uint32_t from, to; /* These are bucket keys. */
} sl_bucket_move;

/* Packs a cell into one word, so that two cells can be compared in one instruction. */
static inline uint32_t sl_cell_key(int16_t x, int16_t y)
{
    return (uint32_t)(uint16_t)y << SL_KEY_Y_SHIFT | (uint16_t)x;
}

static inline uint32_t sl_bucket_key(uint32_t cell_key, bool large)
{
    const uint32_t low_bits = (1U << SL_BUCKET_SHIFT) - 1;
    return (cell_key & ~(low_bits << SL_KEY_Y_SHIFT | low_bits)) | SL_KEY_ON_MAP |
           (large ? SL_KEY_LARGE : 0);
}

static inline uint32_t sl_bucket_key_of(const sl_actor_state *state)
{
    return sl_is_actor_on_map(state)
               ? sl_bucket_key(sl_cell_key(state->x, state->y), sl_is_large(state))
               : 0;
}

#endif
