/* Which handles take commands. It belongs to the threads that queue them: a running step never
 * reads it, so the host can spawn and remove meanwhile. */
#ifndef SL_ACTORS_HANDLE_POOL_H
#define SL_ACTORS_HANDLE_POOL_H

#include "actors/actor_table.h"

typedef enum sl_slot_kind {
    SL_SLOT_UNUSED, /* the slot is free, or has used up its generations */
    SL_SLOT_ACTOR,
    SL_SLOT_SOURCE,
    SL_SLOT_REMOVED /* removed, but still in the last frame */
} sl_slot_kind;

enum { SL_SLOT_KIND_BITS = 2 };

typedef struct sl_handle_pool {
    sl_memory *memory;
    uint16_t tag;
    uint32_t *entries;    /* by slot: its generation, above its tenant */
    uint32_t *free_slots; /* a stack of the free slots */
    uint32_t slots, free_count;
    uint32_t actors, sources;
} sl_handle_pool;

static inline bool sl_handles_is_valid(const sl_handle_pool *handles, uint64_t handle,
                                       sl_slot_kind tenant)
{
    uint32_t slot = sl_handle_slot(handle);
    uint64_t lease = (uint64_t)handles->tag << (SL_GENERATION_BITS + SL_SLOT_KIND_BITS);
    return slot < handles->slots && (lease | handles->entries[slot]) ==
                                        (handle >> SL_SLOT_BITS << SL_SLOT_KIND_BITS | tenant);
}

/* SIGHTLINE_ERROR_HANDLE unless every handle is an actor's that takes commands. */
static inline sightline_status sl_handles_require_actors(const sl_handle_pool *handles,
                                                         const sightline_actor *actors,
                                                         size_t count)
{
    const sl_handle_pool local = *handles;
    for (size_t i = 0; i < count; i++) {
        if (!sl_handles_is_valid(&local, actors[i].bits, SL_SLOT_ACTOR)) {
            return SIGHTLINE_ERROR_HANDLE;
        }
    }
    return SIGHTLINE_OK;
}

void sl_handles_destroy(sl_handle_pool *handles);

/* Makes room for `count` calls of sl_handles_allocate. */
sightline_status sl_handles_reserve(sl_handle_pool *handles, size_t count);

/* The slots that would be in use after that many. */
size_t sl_handles_slots_after(const sl_handle_pool *handles, size_t count);

uint64_t sl_handles_allocate(sl_handle_pool *handles, sl_slot_kind tenant);

/* Changes the tenant of a slot that is taken, to or from SL_SLOT_REMOVED. */
void sl_handles_set_kind(sl_handle_pool *handles, uint32_t slot, sl_slot_kind tenant);

void sl_handles_free(sl_handle_pool *handles, uint32_t slot);

#endif
