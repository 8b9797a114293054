/* The actors and sources of a world, as columns by slot.
 *
 * Each has two states. Queries read `now`, the last frame. A step folds the commands into `next`,
 * works from that, and copies it to `now` only when nothing more can fail. */
#ifndef SL_ACTORS_TABLE_H
#define SL_ACTORS_TABLE_H

#include "actors/state.h"
#include "base/memory.h"

/* Slots are dealt to jobs by the page. */
enum { SL_PAGE_SHIFT = 10, SL_PAGE_SLOTS = 1 << SL_PAGE_SHIFT, SL_PAGE_WORDS = SL_PAGE_SLOTS / 64 };

/* A handle is the world's tag, a generation and a slot, from the top bit down. */
enum { SL_SLOT_BITS = 24, SL_GENERATION_BITS = 24 };

typedef struct sl_actors {
    sl_memory *memory;
    sl_grid grid;
    uint16_t tag;
    uint32_t slots;    /* in use or once used */
    uint32_t capacity; /* of every column */
    sl_state *now, *next;

    /* Actors in order of spawning: order[rank[slot]] is slot, and a removed actor leaves
     * SL_NO_SLOT once its step is published. Publishing may close the gaps, so a rank lasts one
     * step, but the order between two actors never changes. Sources have no rank. */
    uint32_t *order, *rank;
    uint32_t ranks, gaps;

    /* The slots whose `next` may differ from `now`, and the pages that hold any, ascending. */
    uint64_t *dirty;
    uint32_t *dirty_pages;
    uint32_t dirty_page_count;
    uint32_t dirty_count;
} sl_actors;

static inline uint64_t sl_handle(uint16_t tag, uint32_t generation, uint32_t slot)
{
    return ((uint64_t)tag << SL_GENERATION_BITS | generation) << SL_SLOT_BITS | slot;
}

static inline uint32_t sl_handle_slot(uint64_t handle)
{
    return (uint32_t)handle & ((1U << SL_SLOT_BITS) - 1);
}

static inline uint32_t sl_handle_generation(uint64_t handle)
{
    return (uint32_t)(handle >> SL_SLOT_BITS) & ((1U << SL_GENERATION_BITS) - 1);
}

/* The handle of the actor in `states[slot]`, where `states` is `now` or `next`. */
static inline sightline_actor sl_actor_handle(const sl_actors *actors, const sl_state *states,
                                              uint32_t slot)
{
    return (sightline_actor){sl_handle(actors->tag, states[slot].generation, slot)};
}

#endif
