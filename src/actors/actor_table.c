/* Grows the columns of the actor table, tracks its dirty slots, and publishes them. */
#include "actors/actor_table.h"

#include "base/atomic_bitset.h"

#include <string.h>

enum { PREFETCH_DISTANCE = 12 };

_Static_assert(sizeof(sl_actor_state) == SL_CACHE_LINE, "a state is one cache line");

void sl_actors_destroy(sl_actors *actors)
{
    void *columns[] = {actors->now,
                       actors->next,
                       actors->by_spawn_index,
                       actors->spawn_index,
                       actors->dirty,
                       actors->dirty_pages,
                       actors->dirty_page_bits,
                       actors->pages,
                       actors->attachments,
                       actors->sources,
                       actors->hot};
    for (size_t i = 0; i < sizeof columns / sizeof columns[0]; i++) {
        sl_release(actors->memory, columns[i]);
    }
}

static sightline_status grow_column(sl_actors *actors, size_t count, size_t item_size,
                                    void *pointer)
{
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, count, item_size, pointer);
}

sightline_status sl_actors_reserve(sl_actors *actors, uint32_t capacity)
{
    if (capacity <= actors->capacity) {
        return SIGHTLINE_OK;
    }
    uint32_t pages = sl_pages_for(capacity);
    SL_TRY(grow_column(actors, capacity, sizeof(sl_actor_state), &actors->now));
    SL_TRY(grow_column(actors, capacity, sizeof(sl_actor_state), &actors->next));
    SL_TRY(grow_column(actors, capacity, sizeof(sl_actor_hot), &actors->hot));
    SL_TRY(grow_column(actors, capacity, sizeof(uint32_t), &actors->spawn_index));
    SL_TRY(grow_column(actors, sl_slot_words(capacity), sizeof(uint64_t), &actors->dirty));
    SL_TRY(grow_column(actors, sl_slot_words(capacity), sizeof(uint64_t), &actors->sources));
    SL_TRY(grow_column(actors, pages, sizeof(uint32_t), &actors->dirty_pages));
    SL_TRY(grow_column(actors, sl_words_for(pages), sizeof(uint64_t), &actors->dirty_page_bits));
    SL_TRY(grow_column(actors, pages, sizeof(sl_page), &actors->pages));
    if (actors->attachments) {
        SL_TRY(grow_column(actors, capacity, sizeof(sl_link), &actors->attachments));
    }
    actors->capacity = capacity;
    return SIGHTLINE_OK;
}

sightline_status sl_actors_reserve_spawns(sl_actors *actors, size_t count, bool attached)
{
    if (attached) {
        SL_TRY(grow_column(actors, actors->capacity, sizeof(sl_link), &actors->attachments));
    }
    return sl_grow(actors->memory, SL_MEMORY_ACTORS, actors->spawn_index_count + count,
                   sizeof(uint32_t), &actors->by_spawn_index);
}

void sl_actors_assign_spawn_index(sl_actors *actors, uint32_t slot)
{
    SL_ASSERT(slot < actors->slots);
    SL_ASSERT(actors->spawn_index_count <
              sl_allocation_size(actors->by_spawn_index) / sizeof(uint32_t));
    actors->spawn_index[slot] = actors->spawn_index_count;
    actors->by_spawn_index[actors->spawn_index_count++] = slot;
}

void sl_actors_mark_dirty(sl_actors *actors, uint32_t slot)
{
    SL_ASSERT(slot < actors->slots);
    if (sl_atomic_bitset_add(actors->dirty, slot)) {
        sl_atomic_bitset_add(actors->dirty_page_bits, slot >> SL_PAGE_SHIFT);
    }
}

void sl_actors_list_dirty_pages(sl_actors *actors)
{
    SL_ASSERT(actors->slots <= actors->capacity);
    actors->dirty_page_count = 0;
    sl_scan scan = sl_scan_all(actors->dirty_page_bits, sl_pages_for(actors->slots));
    for (uint32_t page = 0; sl_scan_next(&scan, &page);) {
        actors->dirty_pages[actors->dirty_page_count++] = page;
    }
}

void sl_actors_publish_page(sl_actors *actors, uint32_t page)
{
    SL_ASSERT(page < sl_pages_for(actors->slots));
    size_t first = (size_t)page * SL_PAGE_SLOTS;
    uint32_t used = sl_min_u32(actors->slots - (uint32_t)first, SL_PAGE_SLOTS);
    uint32_t dirty = 0;
    for (size_t word = 0; word < SL_PAGE_WORDS; word++) {
        dirty += sl_count_bits(actors->dirty[first / 64 + word]);
    }
    /* The clean slots are equal already, so a mostly dirty page is copied whole. One long copy need
     * not read the cache lines that it overwrites. */
    if (dirty > used / 2) {
        memcpy(&actors->now[first], &actors->next[first], used * sizeof(sl_actor_state));
        return;
    }
    uint32_t slots[SL_PAGE_SLOTS];
    sl_scan scan = sl_scan_page(actors->dirty, page);
    uint32_t count = sl_scan_fill(&scan, slots, SL_PAGE_SLOTS);
    sl_actor_state *now = actors->now;
    const sl_actor_state *next = actors->next;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t ahead = slots[sl_min_u32(i + PREFETCH_DISTANCE, count - 1)];
        SL_PREFETCH_FOR_WRITE(&now[ahead]);
        SL_PREFETCH(&next[ahead]);
        now[slots[i]] = next[slots[i]];
    }
}

void sl_actors_invalidate_hot(sl_actors *actors)
{
    sl_scan scan = sl_scan_all(actors->dirty, actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        actors->hot[slot].flags = 0;
    }
}

void sl_actors_unlink(sl_actors *actors, uint32_t slot)
{
    sl_actor_state *state = &actors->next[slot];
    SL_ASSERT((state->flags & SL_ALIVE) == 0);
    state->flags &= (uint16_t)~SL_EXPIRED;
    if ((state->flags & SL_SOURCE) == 0) {
        SL_ASSERT(actors->by_spawn_index[actors->spawn_index[slot]] == slot);
        actors->by_spawn_index[actors->spawn_index[slot]] = SL_NO_SLOT;
        actors->spawn_index_gaps++;
    } else if (state->parent != SL_NO_SLOT) {
        sl_link link = actors->attachments[slot];
        SL_ASSERT(link.previous != 0 && actors->attached_count > 0);
        actors->attachments[link.previous - 1].next = link.next;
        if (link.next != 0) {
            actors->attachments[link.next - 1].previous = link.previous;
        }
        actors->attachments[slot] = (sl_link){0, 0};
        actors->attached_count--;
    }
}

static void close_gaps(sl_actors *actors)
{
    uint32_t count = actors->spawn_index_count;
    actors->spawn_index_count = 0;
    actors->spawn_index_gaps = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (actors->by_spawn_index[index] != SL_NO_SLOT) {
            sl_actors_assign_spawn_index(actors, actors->by_spawn_index[index]);
        }
    }
}

void sl_actors_clear_dirty(sl_actors *actors)
{
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        uint32_t page = actors->dirty_pages[i];
        memset(&actors->dirty[(size_t)page * SL_PAGE_WORDS], 0, SL_PAGE_WORDS * sizeof(uint64_t));
        sl_bitset_remove(actors->dirty_page_bits, page);
    }
    actors->dirty_page_count = 0;
    actors->dirty_count = 0;
    if (actors->spawn_index_gaps > actors->spawn_index_count / 4) {
        close_gaps(actors);
    }
}
