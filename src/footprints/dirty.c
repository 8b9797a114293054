#include "footprints/dirty.h"

#include "footprints/viewer.h"

#include <string.h>

enum { LEAST_BINS = 512, MOST_BINS = 32768, SLOTS_IN_BIN = 3 };

sl_bins sl_bins_for(const sl_grid *grid, uint32_t teams, uint32_t slots)
{
    uint32_t most = sl_min_u32(sl_max_u32(slots / SLOTS_IN_BIN, LEAST_BINS), MOST_BINS);
    sl_bins bins = {0};
    for (;; bins.region_shift++) {
        bins.columns = ((uint32_t)(grid->width - 1) >> (SL_TILE_SHIFT + bins.region_shift)) + 1;
        bins.regions = bins.columns * (((uint32_t)(grid->height - 1) >> SL_TILE_SHIFT) + 1);
        if (bins.regions * teams <= most || bins.region_shift == SL_WIDEST_REGION_SHIFT) {
            break;
        }
    }
    uint32_t classes = 1;
    while (classes < teams && 2 * classes * bins.regions <= most) {
        classes *= 2;
    }
    bins.team_mask = classes - 1;
    bins.count = classes * bins.regions;
    return bins;
}

void sl_dirty_destroy(sl_dirty_footprints *stale, sl_memory *memory)
{
    sl_release(memory, stale->slots);
    sl_release(memory, stale->all);
    sl_release(memory, stale->bin_of);
    sl_release(memory, stale->edited);
    sl_release(memory, stale->sorted);
    sl_release(memory, stale->starts);
    sl_release(memory, stale->tallies);
}

sightline_status sl_dirty_reserve(sl_dirty_footprints *stale, const sl_actors *actors)
{
    sl_memory *memory = actors->memory;
    uint32_t capacity = actors->capacity;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, sl_slot_words(capacity), sizeof(uint64_t),
                         &stale->slots));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, sl_slot_words(capacity), sizeof(uint64_t),
                         &stale->all));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, capacity, sizeof(uint16_t), &stale->bin_of));
    return sl_grow_exact(memory, SL_MEMORY_ACTORS, capacity, sizeof(uint32_t), &stale->sorted);
}

void sl_dirty_clear(sl_dirty_footprints *stale, const sl_actors *actors)
{
    if (stale->cost.count > 0) {
        memset(stale->slots, 0, sl_words_for(actors->slots) * sizeof(uint64_t));
    }
    stale->cost = (sl_dirty_cost){0};
}

void sl_dirty_cost_add(sl_dirty_cost *total, const sl_dirty_cost *part)
{
    total->count += part->count;
    total->erased += part->erased;
    total->reach += part->reach;
    total->growth += part->growth;
    total->slab_growth += part->slab_growth;
    total->weight_gained += part->weight_gained;
    total->reach_lost = sl_max_i32(total->reach_lost, part->reach_lost);
    sl_senses_in_use_add(&total->in_use, &part->in_use);
}

static inline void mark(sl_dirty_footprints *stale, const sl_footprints *store, uint32_t slot,
                        const sl_actor_state *state, sl_dirty_cost *load)
{
    uint32_t coarseness = store->fov[state->sense].coarseness;
    uint32_t shift = SL_TILE_SHIFT + coarseness;
    sl_bitset_add(stale->slots, slot);
    stale->bin_of[slot] = sl_bin_of(&stale->bins, state->team, (uint32_t)state->x >> shift,
                                    (uint32_t)state->y >> shift);
    load->count++;
    load->reach += (uint32_t)sl_coarse_reach(state->reach, coarseness);
}

void sl_dirty_mark(sl_dirty_footprints *stale, const sl_footprints *store, uint32_t slot,
                   sl_dirty_cost *load)
{
    mark(stale, store, slot, &store->actors->next[slot], load);
}

/* Both states are looking. */
static bool looks_differently(const sl_actor_state *a, const sl_actor_state *b, uint32_t coarseness)
{
    return ((a->x ^ b->x) | (a->y ^ b->y)) >> coarseness != 0 || a->reach != b->reach ||
           a->team != b->team || a->eye != b->eye || ((a->flags ^ b->flags) & SL_FLYING) != 0 ||
           a->cone != b->cone ||
           (a->cone < SL_FULL_CIRCLE &&
            (a->facing != b->facing || a->inner_reach != b->inner_reach));
}

/* A blocker sees past itself, and so do its followers. */
static bool body_differs(const sl_actors *actors, uint32_t slot)
{
    uint32_t body = actors->next[slot].parent == SL_NO_SLOT ? slot : actors->next[slot].parent;
    return sl_blocking_differs(&actors->now[body], &actors->next[body]);
}

static void add_demand(sl_dirty_cost *load, const sl_footprints *store, uint32_t slot)
{
    const sl_actor_state *state = &store->actors->next[slot];
    int32_t reach = sl_coarse_reach(state->reach, store->fov[state->sense].coarseness);
    size_t growth = sl_footprint_growth(&store->columns[0][slot], sl_reach_radius(reach));
    load->growth += growth;
    load->slab_growth += growth <= SL_SLAB_LARGEST ? growth : 0;
    load->in_use.senses |= 1U << state->sense;
    load->in_use.reach[state->sense] = sl_max_i32(load->in_use.reach[state->sense], state->reach);
}

static uint64_t weight_of(const sl_footprints *store, const sl_actor_state *state)
{
    uint32_t coarseness = store->fov[state->sense].coarseness;
    return sl_has_footprint(state)
               ? sl_weight(1, (uint32_t)sl_coarse_reach(state->reach, coarseness))
               : 0;
}

/* The common case of `mark`, a word at a time. */
static void mark_stepped(sl_dirty_footprints *stale, const sl_actors *actors, uint32_t word,
                         uint64_t stepped, sl_dirty_cost *load)
{
    const sl_bins bins = stale->bins;
    uint64_t reach = 0;
    for (uint64_t rest = stepped; rest != 0; rest &= rest - 1) {
        uint32_t slot = word * 64 + sl_lowest_bit(rest);
        const sl_actor_hot *actor = &actors->hot[slot];
        stale->bin_of[slot] = sl_bin_of(&bins, actor->team, (uint32_t)actor->x >> SL_TILE_SHIFT,
                                        (uint32_t)actor->y >> SL_TILE_SHIFT);
        if (actor->reach < 0) {
            stepped &= ~sl_bit(slot);
        } else {
            reach += (uint32_t)actor->reach;
        }
    }
    stale->slots[word] |= stepped;
    load->count += sl_count_bits(stepped);
    load->reach += reach;
}

void sl_dirty_mark_page(sl_dirty_footprints *stale, const sl_footprints *store, uint32_t page,
                        const sl_page_changes *changes, sl_dirty_cost *load)
{
    const sl_actors *actors = store->actors;
    sl_dirty_cost found = {0};
    for (uint32_t word = 0; word < SL_PAGE_WORDS; word++) {
        mark_stepped(stale, actors, page * SL_PAGE_WORDS + word, changes->changed_cell[word],
                     &found);
    }
    sl_scan scan = sl_scan_all(changes->general, SL_PAGE_SLOTS);
    for (uint32_t index = 0; sl_scan_next(&scan, &index);) {
        uint32_t slot = page * SL_PAGE_SLOTS + index;
        const sl_actor_state *now = &actors->now[slot];
        const sl_actor_state *next = &actors->next[slot];
        bool looked = sl_has_footprint(now);
        found.weight_gained += weight_of(store, next) - weight_of(store, now);
        if (looked && now->sense == SIGHTLINE_SENSE_SIGHT &&
            (!sl_has_footprint(next) || next->reach < now->reach)) {
            found.reach_lost = sl_max_i32(found.reach_lost, now->reach);
        }
        if (!sl_has_footprint(next)) {
            if (looked) {
                mark(stale, store, slot, now, &found);
                found.erased++;
            }
        } else if (!looked || now->reach != next->reach) {
            mark(stale, store, slot, next, &found);
            add_demand(&found, store, slot);
        } else if (looks_differently(now, next, store->fov[next->sense].coarseness) ||
                   body_differs(actors, slot)) {
            mark(stale, store, slot, next, &found);
        }
    }
    sl_dirty_cost_add(load, &found);
}

void sl_dirty_mark_all(sl_dirty_footprints *stale, const sl_footprints *store)
{
    for (uint32_t slot = 0; slot < store->actors->slots; slot++) {
        if (!sl_bitset_has(stale->slots, slot) && sl_has_footprint(&store->actors->next[slot])) {
            sl_dirty_mark(stale, store, slot, &stale->cost);
        }
    }
}
