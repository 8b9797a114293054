#include "actors/actor_table.h"

#include "base/atomic_bitset.h"

#include <string.h>

enum { PUBLISH_AHEAD = 12 };

_Static_assert(sizeof(sl_actor_state) == SL_CACHE_LINE, "a state is one cache line");

void sl_actors_destroy(sl_actors *actors)
{
    void *blocks[] = {actors->now,         actors->next,  actors->by_spawn_index,
                      actors->spawn_index, actors->dirty, actors->dirty_pages,
                      actors->page_marks,  actors->pages, actors->followers,
                      actors->sources,     actors->hot};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++) {
        sl_release(actors->memory, blocks[i]);
    }
}

static sightline_status resize(sl_actors *actors, size_t count, size_t item_size, void *pointer)
{
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, count, item_size, pointer);
}

sightline_status sl_actors_reserve(sl_actors *actors, uint32_t capacity)
{
    if (capacity <= actors->capacity) {
        return SIGHTLINE_OK;
    }
    uint32_t pages = sl_pages_for(capacity);
    SL_TRY(resize(actors, capacity, sizeof(sl_actor_state), &actors->now));
    SL_TRY(resize(actors, capacity, sizeof(sl_actor_state), &actors->next));
    SL_TRY(resize(actors, capacity, sizeof(sl_actor_hot), &actors->hot));
    SL_TRY(resize(actors, capacity, sizeof(uint32_t), &actors->spawn_index));
    SL_TRY(resize(actors, sl_slot_words(capacity), sizeof(uint64_t), &actors->dirty));
    SL_TRY(resize(actors, sl_slot_words(capacity), sizeof(uint64_t), &actors->sources));
    SL_TRY(resize(actors, pages, sizeof(uint32_t), &actors->dirty_pages));
    SL_TRY(resize(actors, sl_words_for(pages), sizeof(uint64_t), &actors->page_marks));
    SL_TRY(resize(actors, pages, sizeof(sl_page), &actors->pages));
    if (actors->followers) {
        SL_TRY(resize(actors, capacity, sizeof(sl_link), &actors->followers));
    }
    actors->capacity = capacity;
    return SIGHTLINE_OK;
}

sightline_status sl_actors_reserve_spawns(sl_actors *actors, size_t count, bool followers)
{
    if (followers) {
        SL_TRY(resize(actors, actors->capacity, sizeof(sl_link), &actors->followers));
    }
    return sl_grow(actors->memory, SL_MEMORY_ACTORS, actors->spawn_index_count + count,
                   sizeof(uint32_t), &actors->by_spawn_index);
}

void sl_actors_assign_spawn_index(sl_actors *actors, uint32_t slot)
{
    actors->spawn_index[slot] = actors->spawn_index_count;
    actors->by_spawn_index[actors->spawn_index_count++] = slot;
}

void sl_actors_mark_dirty(sl_actors *actors, uint32_t slot)
{
    if (sl_atomic_bitset_add(actors->dirty, slot)) {
        sl_atomic_bitset_add(actors->page_marks, slot >> SL_PAGE_SHIFT);
    }
}

void sl_actors_list_dirty_pages(sl_actors *actors)
{
    actors->dirty_page_count = 0;
    sl_scan scan = sl_scan_all(actors->page_marks, sl_pages_for(actors->slots));
    for (uint32_t page = 0; sl_scan_next(&scan, &page);) {
        actors->dirty_pages[actors->dirty_page_count++] = page;
    }
}

void sl_actors_publish_page(sl_actors *actors, uint32_t page)
{
    size_t first = (size_t)page * SL_PAGE_SLOTS;
    uint32_t held = sl_min_u32(actors->slots - (uint32_t)first, SL_PAGE_SLOTS);
    uint32_t dirty = 0;
    for (size_t word = 0; word < SL_PAGE_WORDS; word++) {
        dirty += sl_count_bits(actors->dirty[first / 64 + word]);
    }
    /* The others are equal already, and one long copy need not read what it overwrites. */
    if (dirty > held / 2) {
        memcpy(&actors->now[first], &actors->next[first], held * sizeof(sl_actor_state));
        return;
    }
    uint32_t slots[SL_PAGE_SLOTS];
    sl_scan scan = sl_scan_page(actors->dirty, page);
    uint32_t count = sl_scan_fill(&scan, slots, SL_PAGE_SLOTS);
    sl_actor_state *now = actors->now;
    const sl_actor_state *next = actors->next;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t ahead = slots[sl_min_u32(i + PUBLISH_AHEAD, count - 1)];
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
    state->flags &= (uint16_t)~SL_EXPIRED;
    if ((state->flags & SL_SOURCE) == 0) {
        actors->by_spawn_index[actors->spawn_index[slot]] = SL_NO_SLOT;
        actors->spawn_index_gaps++;
    } else if (state->parent != SL_NO_SLOT) {
        sl_link link = actors->followers[slot];
        actors->followers[link.previous - 1].next = link.next;
        if (link.next != 0) {
            actors->followers[link.next - 1].previous = link.previous;
        }
        actors->followers[slot] = (sl_link){0, 0};
        actors->follower_count--;
    }
}

static void close_gaps(sl_actors *actors)
{
    uint32_t ranks = actors->spawn_index_count;
    actors->spawn_index_count = 0;
    actors->spawn_index_gaps = 0;
    for (uint32_t rank = 0; rank < ranks; rank++) {
        if (actors->by_spawn_index[rank] != SL_NO_SLOT) {
            sl_actors_assign_spawn_index(actors, actors->by_spawn_index[rank]);
        }
    }
}

void sl_actors_clear_dirty(sl_actors *actors)
{
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        uint32_t page = actors->dirty_pages[i];
        memset(&actors->dirty[(size_t)page * SL_PAGE_WORDS], 0, SL_PAGE_WORDS * sizeof(uint64_t));
        sl_bitset_remove(actors->page_marks, page);
    }
    actors->dirty_page_count = 0;
    actors->dirty_count = 0;
    if (actors->spawn_index_gaps > actors->spawn_index_count / 4) {
        close_gaps(actors);
    }
}
