/* The actors and sources of a world, as columns by slot.
 *
 * Each has two states. Queries read `now`, the last frame. A step folds the commands into `next`,
 * works from that, and copies it to `now` only when nothing more can fail. */
#ifndef SL_ACTORS_ACTOR_TABLE_H
#define SL_ACTORS_ACTOR_TABLE_H

#include "actors/actor_hot.h"
#include "base/bit_scan.h"
#include "base/hash.h"
#include "base/memory.h"

/* Slots are dealt to jobs by the page. */
enum { SL_PAGE_SHIFT = 10, SL_PAGE_SLOTS = 1 << SL_PAGE_SHIFT, SL_PAGE_WORDS = SL_PAGE_SLOTS / 64 };

/* A handle is the world's tag, a generation and a slot, from the top bit down. */
enum {
    SL_SLOT_BITS = 24,
    SL_GENERATION_BITS = 24,
    SL_LAST_GENERATION = (1 << SL_GENERATION_BITS) - 1
};

/* A node of a list of slots. They are stored plus one, so that zeroed memory is empty. */
typedef struct sl_link {
    uint32_t next, previous;
} sl_link;

typedef struct sl_page {
    uint64_t
        earliest_expiry; /* at most the last frame of any timed source in it; 0 if there is none */
    /* Of this step. */
    uint32_t crossings;
    bool births, deaths, blockers;
} sl_page;

typedef struct sl_actors {
    sl_memory *memory;
    sl_grid grid;
    uint16_t tag;
    uint32_t slots;    /* in use or once used */
    uint32_t capacity; /* of every column */
    sl_actor_state *now, *next;
    sl_actor_hot *hot;

    /* Actors in order of spawning: order[rank[slot]] is slot, and a removed actor leaves
     * SL_NO_SLOT once its step is published. Publishing may close the gaps, so a rank lasts one
     * step, but the order between two actors never changes. Sources have no rank. */
    uint32_t *by_spawn_index, *spawn_index;
    uint32_t spawn_index_count, spawn_index_gaps;

    /* The slots whose `next` may differ from `now`, and the pages that hold any, ascending. */
    uint64_t *dirty;
    uint32_t *dirty_pages;
    uint32_t dirty_page_count;
    uint32_t dirty_count;
    uint64_t *page_marks; /* dirty_pages, as bits */
    sl_page *pages;

    /* A list runs from each actor through the sources that follow it. NULL until there is one. */
    sl_link *followers;
    uint32_t follower_count;
    uint64_t *sources;        /* bits: the slots whose `next` is a living source */
    uint64_t earliest_expiry; /* as a page's, for all pages */
    bool has_ghosts;          /* an actor has ever had SL_GHOST */

    /* Of the last frame. */
    uint32_t actor_count, source_count;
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

/* The handle of the actor in `states[slot]`, where `states` is `now` or `next`. */
static inline sightline_actor sl_actor_handle(const sl_actors *actors, const sl_actor_state *states,
                                              uint32_t slot)
{
    return (sightline_actor){sl_handle(actors->tag, states[slot].generation, slot)};
}

static inline sl_scan sl_scan_page(const uint64_t *slots, uint32_t page)
{
    return sl_scan_words(slots, (sl_range){page * SL_PAGE_WORDS, (page + 1) * SL_PAGE_WORDS});
}

static inline uint32_t sl_pages_for(uint32_t slots)
{
    return (slots + SL_PAGE_SLOTS - 1) >> SL_PAGE_SHIFT;
}

/* Bitsets by slot hold whole pages. */
static inline size_t sl_slot_words(uint32_t slots)
{
    return (size_t)sl_pages_for(slots) * SL_PAGE_WORDS;
}

/* What one actor adds to the hash. */
static inline uint64_t sl_actor_hash(uint64_t id, int16_t x, int16_t y, uint16_t team)
{
    return sl_mix(id, ((uint64_t)(uint16_t)x << 16 | (uint16_t)y) << 16 | team);
}

static inline uint64_t sl_state_hash(const sl_actor_state *state)
{
    return sl_is_actor(state) ? sl_actor_hash(state->id, state->x, state->y, state->team) : 0;
}

/* In a step: whether the slot's actor may have been spawned or removed in it. */
static inline bool sl_actors_may_be_spawned_or_removed(const sl_actors *actors, uint32_t slot)
{
    const sl_page *page = &actors->pages[slot >> SL_PAGE_SHIFT];
    return (page->births | page->deaths) && sl_bitset_has(actors->dirty, slot);
}

void sl_actors_destroy(sl_actors *actors);

/* Grows the columns. Nobody may be reading them. */
sightline_status sl_actors_reserve(sl_actors *actors, uint32_t capacity);

/* Makes room to admit `count` more, of which some follow an actor if `followers`. */
sightline_status sl_actors_reserve_spawns(sl_actors *actors, size_t count, bool followers);

/* Gives a new actor its rank. */
void sl_actors_assign_spawn_index(sl_actors *actors, uint32_t slot);

/* From any job. */
void sl_actors_mark_dirty(sl_actors *actors, uint32_t slot);

/* Makes dirty_pages from page_marks. */
void sl_actors_list_dirty_pages(sl_actors *actors);

/* Copies one dirty page to `now`. */
void sl_actors_publish_page(sl_actors *actors, uint32_t page);

/* After a failed step: the briefs of the dirty slots are no longer the last frame's. */
void sl_actors_invalidate_hot(sl_actors *actors);

/* Forgets the rank of a removed actor, or the parent of a source. */
void sl_actors_unlink(sl_actors *actors, uint32_t slot);

/* After all are published and buried: nothing is dirty any more. */
void sl_actors_clear_dirty(sl_actors *actors);

#endif
