/* The actors and sources of a world, stored as columns that are indexed by slot.
 *
 * There are two frames of columns. Queries read `now`, which is the last frame. A step applies the
 * commands to `next`, works from that, and copies it to `now` only when nothing more can fail.
 *
 * The world owns the table, and the table owns its columns. Only a step or a load changes them. */
#ifndef SL_ACTORS_ACTOR_TABLE_H
#define SL_ACTORS_ACTOR_TABLE_H

#include "actors/actor_columns.h"
#include "base/bit_scan.h"
#include "base/hash.h"
#include "base/memory.h"

/* A page is a run of slots. Jobs take whole pages, so no two jobs write the same bitset word. */
enum { SL_PAGE_SHIFT = 10, SL_PAGE_SLOTS = 1 << SL_PAGE_SHIFT, SL_PAGE_WORDS = SL_PAGE_SLOTS / 64 };

/* A handle is the world's tag, a generation and a slot, from the top bit down. */
enum {
    SL_SLOT_BITS = 24,
    SL_GENERATION_BITS = 24,
    SL_LAST_GENERATION = (1 << SL_GENERATION_BITS) - 1
};

/* This is a node of a doubly linked list of slots. Each link is a slot plus one, so that zeroed
 * memory is an empty list. */
typedef struct sl_link {
    uint32_t next, previous;
} sl_link;

typedef struct sl_page {
    /* No timed source in the page expires before this frame ends. It is 0 if none is timed. */
    uint64_t earliest_expiry;
    /* The other members describe the running step, and are valid only if the page is dirty. */
    bool has_removals, blockers_changed;
} sl_page;

typedef struct sl_actors {
    sl_memory *memory;
    sl_grid grid;
    sl_kinds_found kinds_found;
    uint16_t tag;      /* Every handle of this world carries the tag. */
    uint32_t slots;    /* This many slots are in use or have been used. */
    uint32_t capacity; /* Every column has room for this many slots. */
    sl_actor_columns now, next;

    /* Spawn indices number the actors in order of spawning, so by_spawn_index[spawn_index[slot]] is
     * `slot`. A removed actor leaves a gap, SL_NO_SLOT, when its step is published. Publishing may
     * close the gaps, so an index is valid for one step only, but the order of two actors never
     * changes. Sources have no spawn index. */
    uint32_t *by_spawn_index, *spawn_index;
    uint32_t spawn_index_count, spawn_index_gaps; /* The count includes the gaps. */

    /* These bitsets of slots tell how `next` may differ from `now`. */
    uint64_t *dirty;       /* Anything may differ. */
    uint64_t *edited;      /* Something other than the position and the cell may differ. */
    uint32_t *dirty_pages; /* These pages have dirty slots. The list is in ascending order. */
    uint32_t dirty_page_count;
    uint32_t dirty_count;
    uint64_t *dirty_page_bits; /* This is the bitset from which `dirty_pages` is built. */
    sl_page *pages;

    /* Each actor's node is the head of a list of its attached sources. The column is NULL until the
     * first source is attached. */
    sl_link *attachments;
    uint32_t attached_count;
    /* These bitsets of slots describe `next`. */
    uint64_t *living, *sources;
    uint64_t *ray_targets;    /* These actors have SL_RAY_TARGET. */
    uint64_t *parents;        /* These actors have had an attached source. */
    uint64_t earliest_expiry; /* This is the earliest `earliest_expiry` of all pages. */

    /* These totals describe the last frame. */
    uint32_t actor_count, source_count, ray_target_count, off_map_count;
    uint64_t hash;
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

/* Returns the handle of the slot's actor in a frame, which is `now` or `next`. */
static inline sightline_actor sl_actor_handle(const sl_actors *actors,
                                              const sl_actor_columns *frame, uint32_t slot)
{
    SL_ASSERT(slot < actors->slots);
    return (sightline_actor){sl_handle(actors->tag, frame->identity[slot].generation, slot)};
}

/* Returns whether a handle names an actor of the last frame. */
static inline bool sl_actors_has(const sl_actors *actors, sightline_actor actor)
{
    uint32_t slot = sl_handle_slot(actor.bits);
    return slot < actors->slots && sl_actor_handle(actors, &actors->now, slot).bits == actor.bits &&
           sl_slot_is_actor(&actors->now, slot);
}

/* Starts a scan over one page of a bitset of slots. */
static inline sl_scan sl_scan_page(const uint64_t *slots, uint32_t page)
{
    return sl_scan_words(slots, (sl_range){page * SL_PAGE_WORDS, (page + 1) * SL_PAGE_WORDS});
}

static inline uint32_t sl_pages_for(uint32_t slots)
{
    return (slots + SL_PAGE_SLOTS - 1) >> SL_PAGE_SHIFT;
}

/* Returns the length in words of a bitset of slots, which always covers whole pages. */
static inline size_t sl_slot_words(uint32_t slots)
{
    return (size_t)sl_pages_for(slots) * SL_PAGE_WORDS;
}

/* Returns one actor's term in the table's hash. The hash is a sum, so job order has no effect. */
static inline uint64_t sl_actor_hash(uint64_t id, int16_t x, int16_t y, uint16_t team)
{
    return sl_mix(id, ((uint64_t)(uint16_t)x << 16 | (uint16_t)y) << 16 | team);
}

static inline uint64_t sl_state_hash(const sl_actor_state *state)
{
    return sl_is_actor(state) ? sl_actor_hash(state->id, state->x, state->y, state->team) : 0;
}

void sl_actors_destroy(sl_actors *actors);

/* Grows the columns. They may move, so no other thread may be reading them. */
sightline_status sl_actors_reserve(sl_actors *actors, uint32_t capacity);

/* Makes room for `count` more spawn indices, and for attached sources if `attached` is set. */
sightline_status sl_actors_reserve_spawns(sl_actors *actors, size_t count, bool attached);

/* Gives a new actor the next spawn index, for which sl_actors_reserve_spawns has made room. */
void sl_actors_assign_spawn_index(sl_actors *actors, uint32_t slot);

/* Replaces a slot's `next` state, and marks the slot as edited and its page as dirty. Several jobs
 * may call it at once for different slots. */
void sl_actors_edit(sl_actors *actors, uint32_t slot, const sl_actor_state *state);

/* Builds `dirty_pages` from `dirty_page_bits`. */
void sl_actors_list_dirty_pages(sl_actors *actors);

/* Copies one dirty page from `next` to `now`. Jobs may publish different pages at once. */
void sl_actors_publish_page(sl_actors *actors, uint32_t page);

/* Releases the spawn index of a removed actor, or detaches a removed source from its parent. */
void sl_actors_unlink(sl_actors *actors, uint32_t slot);

/* Marks every slot as clean. The caller has published all dirty pages and unlinked all removed
 * slots. */
void sl_actors_clear_dirty(sl_actors *actors);

#endif
