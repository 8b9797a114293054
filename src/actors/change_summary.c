/* Compares the dirty slots of one page with the last frame. */
#include "actors/change_summary.h"

#include "actors/sources.h"
#include "base/little_endian.h"

enum { MIN_DENSE_SLOTS = 16 };

static bool visibility_inputs_differ(const sl_actor_state *a, const sl_actor_state *b)
{
    return a->x != b->x || a->y != b->y || a->flags != b->flags || a->team != b->team ||
           a->width != b->width || a->height != b->height || a->kinds != b->kinds;
}

/* Summarizes a change of any kind, and returns whether the actor's visibility may have changed. */
static bool summarize_general(sl_actors *actors, uint32_t slot, sl_change_summary *summary)
{
    sl_actor_state now = sl_actor_at(&actors->now, slot);
    sl_actor_state next = sl_actor_at(&actors->next, slot);
    bool alive = (next.flags & SL_ALIVE) != 0;
    bool ray_target = (next.flags & SL_RAY_TARGET) != 0;
    sl_bitset_set(actors->living, slot, alive);
    sl_bitset_set(actors->sources, slot, alive && (next.flags & SL_SOURCE) != 0);
    sl_bitset_set(actors->ray_targets, slot, ray_target);
    actors->pages[slot >> SL_PAGE_SHIFT].has_removals |= !alive;
    int32_t gained = alive - ((now.flags & SL_ALIVE) != 0);
    if (next.flags & SL_SOURCE) {
        summary->sources_gained += gained;
        return false;
    }
    summary->actors_gained += gained;
    summary->watchers_changed |=
        sl_slot_is_watcher(&actors->now, slot) != sl_slot_is_watcher(&actors->next, slot);
    summary->off_map_gained += (alive && next.x < 0) - (sl_is_actor(&now) && now.x < 0);
    summary->ray_targets_gained += ray_target - ((now.flags & SL_RAY_TARGET) != 0);
    summary->hash_delta += sl_state_hash(&next) - sl_state_hash(&now);
    summary->blockers_changed |= sl_blocking_differs(&now, &next);
    return visibility_inputs_differ(&now, &next);
}

/* Returns those of the 64 slots from `first` on, and in `slots`, whose cell differs. */
static uint64_t changed_cells(const sl_actors *actors, size_t first, uint64_t slots)
{
    const sl_cell16 *now = &actors->now.cell[first];
    const sl_cell16 *next = &actors->next.cell[first];
    uint64_t changed = 0;
    if (slots != 0 && first + 64 <= actors->slots && sl_count_bits(slots) >= MIN_DENSE_SLOTS) {
        /* The compiler vectorises the comparisons, and a multiplication packs 8 bytes into bits. */
        uint8_t differs[64];
        for (size_t i = 0; i < 64; i++) {
            differs[i] = !sl_cells_equal(now[i], next[i]);
        }
        for (size_t i = 0; i < 64; i += 8) {
            changed |= sl_load_64(&differs[i]) * UINT64_C(0x0102040810204080) >> 56 << i;
        }
        return changed & slots;
    }
    for (; slots != 0; slots &= slots - 1) {
        size_t i = sl_lowest_bit(slots);
        changed |= slots & -slots & -(uint64_t)(!sl_cells_equal(now[i], next[i]));
    }
    return changed;
}

/* Takes the slots that need the general path out of `moved`, and returns the others' change to the
 * hash. */
static uint64_t summarize_moves(const sl_actors *actors, size_t first, uint64_t *moved)
{
    uint64_t hash = 0;
    for (uint64_t rest = *moved; rest != 0; rest &= rest - 1) {
        size_t slot = first + sl_lowest_bit(rest);
        sl_cell16 from = actors->now.cell[slot];
        sl_cell16 to = actors->next.cell[slot];
        const sl_hot_fields *hot = &actors->next.hot[slot];
        if (SL_UNLIKELY((hot->flags & (SL_OPAQUE | SL_PASSENGER)) != 0 || (from.x | to.x) < 0)) {
            *moved &= ~sl_bit(slot);
            continue;
        }
        uint64_t id = actors->next.identity[slot].id;
        hash +=
            sl_actor_hash(id, to.x, to.y, hot->team) - sl_actor_hash(id, from.x, from.y, hot->team);
    }
    return hash;
}

void sl_summarize_page(sl_actors *actors, uint32_t page, uint64_t *visibility_dirty,
                       sl_change_summary *total, sl_page_changes *changes)
{
    SL_ASSERT(page < sl_pages_for(actors->slots));
    sl_change_summary summary = {.earliest_expiry = actors->pages[page].earliest_expiry};
    actors->pages[page].has_removals = false;
    const size_t first_word = (size_t)page * SL_PAGE_WORDS;
    /* This loop comes first, so that the movers' fields have time to arrive in the cache. */
    for (size_t i = 0, word = first_word; i < SL_PAGE_WORDS; i++, word++) {
        changes->moved[i] =
            changed_cells(actors, word * 64, actors->dirty[word] & ~actors->edited[word]);
        for (uint64_t rest = changes->moved[i]; rest != 0; rest &= rest - 1) {
            SL_PREFETCH(&actors->next.hot[word * 64 + sl_lowest_bit(rest)]);
            SL_PREFETCH(&actors->next.identity[word * 64 + sl_lowest_bit(rest)]);
        }
    }
    for (size_t i = 0, word = first_word; i < SL_PAGE_WORDS; i++, word++) {
        uint64_t any_change = changes->moved[i] | actors->edited[word];
        summary.hash_delta += summarize_moves(actors, word * 64, &changes->moved[i]);
        changes->general[i] = any_change & ~changes->moved[i];
        uint64_t changed = changes->moved[i];
        for (uint64_t rest = changes->general[i]; rest != 0; rest &= rest - 1) {
            uint32_t slot = (uint32_t)word * 64 + sl_lowest_bit(rest);
            changed |= (uint64_t)summarize_general(actors, slot, &summary) << slot % 64;
        }
        if (actors->dirty[word] != 0) {
            visibility_dirty[word] |= changed;
            summary.visibility_dirty_count += sl_count_bits(changed);
            summary.dirty_slots += sl_count_bits(actors->dirty[word]);
        }
    }
    actors->pages[page].blockers_changed = summary.blockers_changed;
    sl_change_summary_add(total, &summary);
}

void sl_change_summary_add(sl_change_summary *total, const sl_change_summary *part)
{
    total->dirty_slots += part->dirty_slots;
    total->visibility_dirty_count += part->visibility_dirty_count;
    total->actors_gained += part->actors_gained;
    total->watchers_changed |= part->watchers_changed;
    total->off_map_gained += part->off_map_gained;
    total->sources_gained += part->sources_gained;
    total->ray_targets_gained += part->ray_targets_gained;
    total->blockers_changed |= part->blockers_changed;
    total->hash_delta += part->hash_delta;
    total->earliest_expiry = sl_earlier_expiry(total->earliest_expiry, part->earliest_expiry);
}
