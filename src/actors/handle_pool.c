/* Allocates and frees the slots behind handles. */
#include "actors/handle_pool.h"

enum { KIND_MASK = (1 << SL_SLOT_KIND_BITS) - 1 };

void sl_handles_destroy(sl_handle_pool *handles)
{
    sl_release(handles->memory, handles->entries);
    sl_release(handles->memory, handles->followers);
    sl_release(handles->memory, handles->free_slots);
}

size_t sl_handles_slots_after(const sl_handle_pool *handles, size_t count)
{
    count -= count > 0 && handles->chosen_plus_one != 0;
    return handles->slots + (count > handles->free_count ? count - handles->free_count : 0);
}

sightline_status sl_refuse_handle(uint16_t tag, uint64_t handle)
{
    if (handle == 0) {
        return SL_FAIL(SIGHTLINE_ERROR_HANDLE, "the handle is null");
    }
    return handle >> (SL_GENERATION_BITS + SL_SLOT_BITS) != tag
               ? SL_FAIL(SIGHTLINE_ERROR_HANDLE, "the handle is not of this world")
               : SL_FAIL(SIGHTLINE_ERROR_HANDLE,
                         "the handle names something that was removed or has expired");
}

sightline_status sl_handles_reserve(sl_handle_pool *handles, size_t count)
{
    size_t slots = sl_handles_slots_after(handles, count);
    if (slots > (size_t)1 << SL_SLOT_BITS) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT, "the world has used up its handles");
    }
    sl_memory *memory = handles->memory;
    SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, slots, sizeof(uint32_t), &handles->entries));
    SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, sl_words_for(slots), sizeof(uint64_t),
                   &handles->followers));
    return sl_grow(memory, SL_MEMORY_ACTORS, slots, sizeof(uint32_t), &handles->free_slots);
}

void sl_handles_set_kind(sl_handle_pool *handles, uint32_t slot, sl_slot_kind kind)
{
    SL_ASSERT(slot < handles->slots);
    uint32_t *entry = &handles->entries[slot];
    uint32_t old_kind = *entry & KIND_MASK;
    handles->actors += (uint32_t)((kind == SL_SLOT_ACTOR) - (old_kind == SL_SLOT_ACTOR));
    handles->sources += (uint32_t)((kind == SL_SLOT_SOURCE) - (old_kind == SL_SLOT_SOURCE));
    *entry += kind - old_kind;
}

static bool is_unused(const sl_handle_pool *handles, uint32_t slot)
{
    return (handles->entries[slot] & KIND_MASK) == SL_SLOT_UNUSED;
}

sightline_status sl_handles_extend(sl_handle_pool *handles, uint32_t slots)
{
    SL_REQUIRE(slots >= handles->slots, "the world has more slots than the frame");
    SL_TRY(sl_handles_reserve(handles, (size_t)handles->free_count + slots - handles->slots));
    handles->slots = slots;
    return SIGHTLINE_OK;
}

sightline_status sl_handles_choose(sl_handle_pool *handles, uint32_t slot)
{
    SL_REQUIRE(slot < handles->slots && is_unused(handles, slot) &&
                   handles->entries[slot] >> SL_SLOT_KIND_BITS < SL_LAST_GENERATION,
               "the handle's slot is not free");
    handles->chosen_plus_one = slot + 1;
    handles->chosen_count += handles->entries[slot] != 0;
    return SIGHTLINE_OK;
}

sightline_status sl_handles_end_choosing(sl_handle_pool *handles, uint32_t first_new_slot)
{
    /* The chosen slots are near the top of the stack, so only that part is compacted. */
    uint32_t *stack = handles->free_slots;
    uint32_t kept = handles->free_count;
    while (handles->chosen_count > 0 && kept > 0) {
        handles->chosen_count -= !is_unused(handles, stack[--kept]);
    }
    for (uint32_t i = kept; i < handles->free_count; i++) {
        if (is_unused(handles, stack[i])) {
            stack[kept++] = stack[i];
        }
    }
    handles->free_count = kept;
    handles->chosen_count = 0;
    for (uint32_t slot = first_new_slot; slot < handles->slots; slot++) {
        SL_REQUIRE(!is_unused(handles, slot), "no spawn takes the new slot %u", slot);
    }
    return SIGHTLINE_OK;
}

static uint32_t take_slot(sl_handle_pool *handles)
{
    if (handles->chosen_plus_one != 0) {
        uint32_t slot = handles->chosen_plus_one - 1;
        handles->chosen_plus_one = 0;
        return slot;
    }
    SL_ASSERT(handles->free_count > 0 ||
              handles->slots < sl_allocation_size(handles->entries) / sizeof(uint32_t));
    return handles->free_count > 0 ? handles->free_slots[--handles->free_count] : handles->slots++;
}

uint64_t sl_handles_allocate(sl_handle_pool *handles, sl_slot_kind kind)
{
    SL_ASSERT(kind == SL_SLOT_ACTOR || kind == SL_SLOT_SOURCE);
    uint32_t slot = take_slot(handles);
    SL_ASSERT(is_unused(handles, slot));
    handles->entries[slot] += 1U << SL_SLOT_KIND_BITS;
    sl_handles_set_kind(handles, slot, kind);
    return sl_handle(handles->tag, handles->entries[slot] >> SL_SLOT_KIND_BITS, slot);
}

void sl_handles_free(sl_handle_pool *handles, uint32_t slot)
{
    SL_ASSERT(!is_unused(handles, slot));
    sl_handles_set_kind(handles, slot, SL_SLOT_UNUSED);
    /* A slot is not reused after its last generation, so a stale handle stays invalid. */
    if (handles->entries[slot] >> SL_SLOT_KIND_BITS < SL_LAST_GENERATION) {
        handles->free_slots[handles->free_count++] = slot;
    }
}
