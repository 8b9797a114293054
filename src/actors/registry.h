/* Which handles take commands. It belongs to the threads that queue them: a running step never
 * reads it, so the host can spawn and remove meanwhile. */
#ifndef SL_ACTORS_REGISTRY_H
#define SL_ACTORS_REGISTRY_H

#include "actors/table.h"

typedef enum sl_tenant {
    SL_TENANT_NONE, /* the slot is free, or has used up its generations */
    SL_TENANT_ACTOR,
    SL_TENANT_SOURCE,
    SL_TENANT_LEAVING /* removed, but still in the last frame */
} sl_tenant;

enum { SL_TENANT_BITS = 2 };

typedef struct sl_registry {
    sl_memory *memory;
    uint16_t tag;
    uint32_t *leases; /* by slot: its generation, above its tenant */
    uint32_t *vacant; /* a stack of the free slots */
    uint32_t slots, vacant_count;
    uint32_t actors, sources;
} sl_registry;

static inline bool sl_registry_holds(const sl_registry *registry, uint64_t handle, sl_tenant tenant)
{
    uint32_t slot = sl_handle_slot(handle);
    uint64_t lease = (uint64_t)registry->tag << (SL_GENERATION_BITS + SL_TENANT_BITS);
    return slot < registry->slots &&
           (lease | registry->leases[slot]) == (handle >> SL_SLOT_BITS << SL_TENANT_BITS | tenant);
}

/* SIGHTLINE_ERROR_HANDLE unless every handle is an actor's that takes commands. */
static inline sightline_status sl_registry_require(const sl_registry *registry,
                                                   const sightline_actor *actors, size_t count)
{
    const sl_registry local = *registry;
    for (size_t i = 0; i < count; i++) {
        if (!sl_registry_holds(&local, actors[i].bits, SL_TENANT_ACTOR)) {
            return SIGHTLINE_ERROR_HANDLE;
        }
    }
    return SIGHTLINE_OK;
}

void sl_registry_destroy(sl_registry *registry);

/* Makes room for `count` calls of sl_registry_take. */
sightline_status sl_registry_reserve(sl_registry *registry, size_t count);

/* The slots that would be in use after that many. */
size_t sl_registry_slots_after(const sl_registry *registry, size_t count);

uint64_t sl_registry_take(sl_registry *registry, sl_tenant tenant);

/* Changes the tenant of a slot that is taken, to or from SL_TENANT_LEAVING. */
void sl_registry_set(sl_registry *registry, uint32_t slot, sl_tenant tenant);

void sl_registry_free(sl_registry *registry, uint32_t slot);

#endif
