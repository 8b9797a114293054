/* Grows the columns of the actor table, tracks its dirty slots, and publishes them. */
#include "actors/actor_table.h"

#include "base/atomic_bitset.h"

#include <string.h>

/* A page with at least this many dirty slots has its positions and cells copied whole. */
enum { MIN_DIRTY_FOR_WHOLE_COPY = SL_PAGE_SLOTS / 8 };

static void destroy_columns(sl_memory *memory, const sl_actor_columns *columns)
{
    sl_release(memory, columns->position);
    sl_release(memory, columns->cell);
    sl_release(memory, columns->hot);
    sl_release(memory, columns->identity);
    sl_release(memory, columns->cold);
}

void sl_actors_destroy(sl_actors *actors)
{
    destroy_columns(actors->memory, &actors->now);
    destroy_columns(actors->memory, &actors->next);
    void *arrays[] = {actors->by_spawn_index, actors->spawn_index, actors->dirty,
                      actors->edited,         actors->dirty_pages, actors->dirty_page_bits,
                      actors->pages,          actors->attachments, actors->living,
                      actors->sources,        actors->ray_targets, actors->parents};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        sl_release(actors->memory, arrays[i]);
    }
}

static sightline_status grow_column(sl_actors *actors, size_t count, size_t item_size,
                                    void *pointer)
{
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, count, item_size, pointer);
}

static sightline_status grow_frame(sl_actors *actors, sl_actor_columns *frame, uint32_t capacity)
{
    SL_TRY(grow_column(actors, capacity, sizeof *frame->position, &frame->position));
    SL_TRY(grow_column(actors, capacity, sizeof *frame->cell, &frame->cell));
    SL_TRY(grow_column(actors, capacity, sizeof *frame->hot, &frame->hot));
    SL_TRY(grow_column(actors, capacity, sizeof *frame->identity, &frame->identity));
    return grow_column(actors, capacity, sizeof *frame->cold, &frame->cold);
}

sightline_status sl_actors_reserve(sl_actors *actors, uint32_t capacity)
{
    if (capacity <= actors->capacity) {
        return SIGHTLINE_OK;
    }
    SL_TRY(grow_frame(actors, &actors->now, capacity));
    SL_TRY(grow_frame(actors, &actors->next, capacity));
    SL_TRY(grow_column(actors, capacity, sizeof(uint32_t), &actors->spawn_index));
    uint64_t **bitsets[] = {&actors->dirty,   &actors->edited,      &actors->living,
                            &actors->sources, &actors->ray_targets, &actors->parents};
    for (size_t i = 0; i < sizeof bitsets / sizeof bitsets[0]; i++) {
        SL_TRY(grow_column(actors, sl_slot_words(capacity), sizeof(uint64_t), bitsets[i]));
    }
    uint32_t pages = sl_pages_for(capacity);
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

void sl_actors_edit(sl_actors *actors, uint32_t slot, const sl_actor_state *state)
{
    SL_ASSERT(slot < actors->slots);
    sl_actor_store(&actors->next, slot, state);
    sl_atomic_bitset_add(actors->dirty, slot);
    sl_atomic_bitset_add(actors->edited, slot);
    sl_atomic_bitset_add(actors->dirty_page_bits, slot >> SL_PAGE_SHIFT);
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
    const sl_actor_columns now = actors->now;
    const sl_actor_columns next = actors->next;
    size_t first = (size_t)page * SL_PAGE_SLOTS;
    uint32_t dirty = 0;
    for (size_t word = 0; word < SL_PAGE_WORDS; word++) {
        uint64_t bits = actors->dirty[first / 64 + word];
        dirty += bits ? sl_count_bits(bits) : 0;
    }
    if (dirty >= MIN_DIRTY_FOR_WHOLE_COPY) {
        uint32_t used = sl_min_u32(actors->slots - (uint32_t)first, SL_PAGE_SLOTS);
        memcpy(&now.position[first], &next.position[first], used * sizeof *now.position);
        memcpy(&now.cell[first], &next.cell[first], used * sizeof *now.cell);
    } else {
        sl_scan scan = sl_scan_page(actors->dirty, page);
        for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
            now.position[slot] = next.position[slot];
            now.cell[slot] = next.cell[slot];
        }
    }
    sl_scan scan = sl_scan_page(actors->edited, page);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        next.hot[slot].flags &= (uint16_t)~SL_EXPIRED;
        now.hot[slot] = next.hot[slot];
        now.identity[slot] = next.identity[slot];
        now.cold[slot] = next.cold[slot];
    }
}

void sl_actors_unlink(sl_actors *actors, uint32_t slot)
{
    sl_actor_state removed = sl_actor_at(&actors->next, slot);
    SL_ASSERT((removed.flags & SL_ALIVE) == 0);
    if ((removed.flags & SL_SOURCE) == 0) {
        SL_ASSERT(actors->by_spawn_index[actors->spawn_index[slot]] == slot);
        actors->by_spawn_index[actors->spawn_index[slot]] = SL_NO_SLOT;
        actors->spawn_index_gaps++;
        sl_bitset_remove(actors->parents, slot);
    } else if (removed.parent != SL_NO_SLOT) {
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
        memset(&actors->edited[(size_t)page * SL_PAGE_WORDS], 0, SL_PAGE_WORDS * sizeof(uint64_t));
        sl_bitset_remove(actors->dirty_page_bits, page);
    }
    actors->dirty_page_count = 0;
    actors->dirty_count = 0;
    if (actors->spawn_index_gaps > actors->spawn_index_count / 4) {
        close_gaps(actors);
    }
}
