/* The handle pool allocates slots and generations, and knows which handles accept commands.
 *
 * The world owns the pool, and the threads that queue commands use it. A step touches it only on
 * the host's thread, as it starts and as it publishes. So the host can spawn and remove while the
 * phases run. */
#ifndef SL_ACTORS_HANDLE_POOL_H
#define SL_ACTORS_HANDLE_POOL_H

#include "actors/actor_table.h"

typedef enum sl_slot_kind {
    SL_SLOT_UNUSED, /* The slot is free, or has used up its generations. */
    SL_SLOT_ACTOR,
    SL_SLOT_SOURCE,
    SL_SLOT_REMOVED /* A removal is queued, but the last frame still has the slot. */
} sl_slot_kind;

enum { SL_SLOT_KIND_BITS = 2 };

typedef struct sl_handle_pool {
    sl_memory *memory;
    uint16_t tag;      /* Every handle has the tag, so that another world's handles are refused. */
    uint32_t *entries; /* Each slot has `generation << SL_SLOT_KIND_BITS | kind`. */
    uint32_t *free_slots; /* This is a stack of `free_count` slots. */
    uint32_t free_count;
    uint64_t
        *followers; /* Among the slots of sources, this bitset holds those that follow an actor. */
    uint32_t slots; /* This many slots are in use or have been used. */
    uint32_t actors, sources; /* These change as soon as a spawn or removal is queued. */
    uint32_t chosen_plus_one; /* If this is not 0, it names the slot of the next allocation. */
    uint32_t chosen_count;    /* This many chosen slots may still be in `free_slots`. */
} sl_handle_pool;

/* Returns whether the handle has this pool's tag, its slot's generation, and the given kind. */
static inline bool sl_handles_is_valid(const sl_handle_pool *handles, uint64_t handle,
                                       sl_slot_kind kind)
{
    uint32_t slot = sl_handle_slot(handle);
    uint64_t tag_bits = (uint64_t)handles->tag << (SL_GENERATION_BITS + SL_SLOT_KIND_BITS);
    return slot < handles->slots && (tag_bits | handles->entries[slot]) ==
                                        (handle >> SL_SLOT_BITS << SL_SLOT_KIND_BITS | kind);
}

/* Returns SIGHTLINE_ERROR_HANDLE, with a last error that says why a world of that tag refuses the
 * handle. */
sightline_status sl_refuse_handle(uint16_t tag, uint64_t handle);

/* Does the same for a source's handle that was passed as an actor's, or the reverse. */
static inline sightline_status sl_refuse_handle_kind(sl_slot_kind wanted)
{
    return SL_FAIL(SIGHTLINE_ERROR_HANDLE, "the handle names %s",
                   wanted == SL_SLOT_ACTOR ? "a source, not an actor" : "an actor, not a source");
}

/* Returns SIGHTLINE_ERROR_HANDLE unless the handle is of that kind, and so accepts commands. */
static inline sightline_status sl_handles_require(const sl_handle_pool *handles, uint64_t handle,
                                                  sl_slot_kind kind)
{
    if (sl_handles_is_valid(handles, handle, kind)) {
        return SIGHTLINE_OK;
    }
    sl_slot_kind other = kind == SL_SLOT_ACTOR ? SL_SLOT_SOURCE : SL_SLOT_ACTOR;
    return sl_handles_is_valid(handles, handle, other) ? sl_refuse_handle_kind(kind)
                                                       : sl_refuse_handle(handles->tag, handle);
}

/* A batch of moves or sets skips an actor whose removal is queued. The game's list of units may
 * still hold it until the end of the tick, and the others must not stand still for that. */
static inline bool sl_handles_is_skipped(const sl_handle_pool *handles, sightline_actor actor)
{
    return sl_handles_is_valid(handles, actor.bits, SL_SLOT_REMOVED);
}

void sl_handles_destroy(sl_handle_pool *handles);

/* Makes room for `count` calls of sl_handles_allocate. */
sightline_status sl_handles_reserve(sl_handle_pool *handles, size_t count);

/* Returns what `slots` would be after `count` more allocations. */
size_t sl_handles_slots_after(const sl_handle_pool *handles, size_t count);

/* Returns a new handle, for which sl_handles_reserve has made room. */
uint64_t sl_handles_allocate(sl_handle_pool *handles, sl_slot_kind kind);

/* With the next three functions, a replay gives each spawn its recorded handle. It extends the pool
 * to `slots` slots, chooses an unused slot before each allocation, and ends before the step. The
 * last call fails unless every slot from `first_new_slot` on was taken. */
sightline_status sl_handles_extend(sl_handle_pool *handles, uint32_t slots);
sightline_status sl_handles_choose(sl_handle_pool *handles, uint32_t slot);
sightline_status sl_handles_end_choosing(sl_handle_pool *handles, uint32_t first_new_slot);

/* Changes the kind of a slot and updates the counts. The generation stays the same. */
void sl_handles_set_kind(sl_handle_pool *handles, uint32_t slot, sl_slot_kind kind);

/* Makes a slot available for reuse, once its removal is published. */
void sl_handles_free(sl_handle_pool *handles, uint32_t slot);

#endif
