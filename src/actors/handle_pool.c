#include "actors/handle_pool.h"

enum { TENANT_MASK = (1 << SL_SLOT_KIND_BITS) - 1 };

void sl_handles_destroy(sl_handle_pool *handles)
{
    sl_release(handles->memory, handles->entries);
    sl_release(handles->memory, handles->free_slots);
}

size_t sl_handles_slots_after(const sl_handle_pool *handles, size_t count)
{
    return handles->slots + (count > handles->free_count ? count - handles->free_count : 0);
}

sightline_status sl_handles_reserve(sl_handle_pool *handles, size_t count)
{
    size_t slots = sl_handles_slots_after(handles, count);
    if (slots > (size_t)1 << SL_SLOT_BITS) {
        return SIGHTLINE_ERROR_LIMIT;
    }
    sl_memory *memory = handles->memory;
    SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, slots, sizeof(uint32_t), &handles->entries));
    return sl_grow(memory, SL_MEMORY_ACTORS, slots, sizeof(uint32_t), &handles->free_slots);
}

void sl_handles_set_kind(sl_handle_pool *handles, uint32_t slot, sl_slot_kind tenant)
{
    uint32_t *lease = &handles->entries[slot];
    uint32_t before = *lease & TENANT_MASK;
    handles->actors += (uint32_t)((tenant == SL_SLOT_ACTOR) - (before == SL_SLOT_ACTOR));
    handles->sources += (uint32_t)((tenant == SL_SLOT_SOURCE) - (before == SL_SLOT_SOURCE));
    *lease += tenant - before;
}

uint64_t sl_handles_allocate(sl_handle_pool *handles, sl_slot_kind tenant)
{
    uint32_t slot =
        handles->free_count > 0 ? handles->free_slots[--handles->free_count] : handles->slots++;
    handles->entries[slot] += 1U << SL_SLOT_KIND_BITS;
    sl_handles_set_kind(handles, slot, tenant);
    return sl_handle(handles->tag, handles->entries[slot] >> SL_SLOT_KIND_BITS, slot);
}

void sl_handles_free(sl_handle_pool *handles, uint32_t slot)
{
    sl_handles_set_kind(handles, slot, SL_SLOT_UNUSED);
    /* A slot retires before its generation wraps, so a stale handle never comes back to life. */
    if (handles->entries[slot] >> SL_SLOT_KIND_BITS < SL_LAST_GENERATION) {
        handles->free_slots[handles->free_count++] = slot;
    }
}
