#include "actors/registry.h"

enum { TENANT_MASK = (1 << SL_TENANT_BITS) - 1 };

void sl_registry_destroy(sl_registry *registry)
{
    sl_release(registry->memory, registry->leases);
    sl_release(registry->memory, registry->vacant);
}

size_t sl_registry_slots_after(const sl_registry *registry, size_t count)
{
    return registry->slots + (count > registry->vacant_count ? count - registry->vacant_count : 0);
}

sightline_status sl_registry_reserve(sl_registry *registry, size_t count)
{
    size_t slots = sl_registry_slots_after(registry, count);
    if (slots > (size_t)1 << SL_SLOT_BITS) {
        return SIGHTLINE_ERROR_LIMIT;
    }
    sl_memory *memory = registry->memory;
    SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, slots, sizeof(uint32_t), &registry->leases));
    return sl_grow(memory, SL_MEMORY_ACTORS, slots, sizeof(uint32_t), &registry->vacant);
}

void sl_registry_set(sl_registry *registry, uint32_t slot, sl_tenant tenant)
{
    uint32_t *lease = &registry->leases[slot];
    uint32_t before = *lease & TENANT_MASK;
    registry->actors += (uint32_t)((tenant == SL_TENANT_ACTOR) - (before == SL_TENANT_ACTOR));
    registry->sources += (uint32_t)((tenant == SL_TENANT_SOURCE) - (before == SL_TENANT_SOURCE));
    *lease += tenant - before;
}

uint64_t sl_registry_take(sl_registry *registry, sl_tenant tenant)
{
    uint32_t slot =
        registry->vacant_count > 0 ? registry->vacant[--registry->vacant_count] : registry->slots++;
    registry->leases[slot] += 1U << SL_TENANT_BITS;
    sl_registry_set(registry, slot, tenant);
    return sl_handle(registry->tag, registry->leases[slot] >> SL_TENANT_BITS, slot);
}

void sl_registry_free(sl_registry *registry, uint32_t slot)
{
    sl_registry_set(registry, slot, SL_TENANT_NONE);
    /* A slot retires before its generation wraps, so a stale handle never comes back to life. */
    if (registry->leases[slot] >> SL_TENANT_BITS < SL_LAST_GENERATION) {
        registry->vacant[registry->vacant_count++] = slot;
    }
}
