/* Summarizes the changes in one page. Actors that only moved take a fast path that reads their hot
 * record in place of `now`. */
#include "actors/change_summary.h"

#include "actors/sources.h"

static bool visibility_inputs_differ(const sl_actor_state *a, const sl_actor_state *b)
{
    return ((uint32_t)((a->flags ^ b->flags) | (a->team ^ b->team) | (a->width ^ b->width) |
                       (a->height ^ b->height)) |
            (a->kinds ^ b->kinds)) != 0;
}

/* Summarizes a change of any kind, and returns whether the actor's visibility may have changed. */
static bool summarize_general(const sl_actor_state *now, const sl_actor_state *next, sl_page *page,
                              sl_change_summary *summary)
{
    int32_t gained = (next->flags & SL_ALIVE) - (now->flags & SL_ALIVE);
    page->has_spawns |= gained > 0;
    page->has_removals |= (next->flags & SL_ALIVE) == 0;
    if (next->flags & SL_SOURCE) {
        summary->sources_gained += gained;
        return false;
    }
    summary->actors_gained += gained;
    summary->kinds |= next->kinds;
    summary->hash_delta += sl_state_hash(next) - sl_state_hash(now);
    summary->has_ghosts |= (next->flags & SL_GHOST) != 0;
    summary->has_large |= sl_is_large(next);
    summary->blockers_changed |= sl_blocking_differs(now, next);
    return now->x != next->x || now->y != next->y || visibility_inputs_differ(now, next);
}

/* Summarizes the slots with SL_HOT_FAST_MOVE in one word of the dirty bitset, and classifies the
 * word in `changes`. Returns the new end of the bucket moves. */
SL_NOINLINE static sl_bucket_move *summarize_fast_moves(sl_actors *actors, uint32_t word,
                                                        sl_bucket_move *cursor,
                                                        sl_change_summary *summary,
                                                        sl_page_changes *changes)
{
    const sl_actor_state *states = &actors->next[(size_t)word * 64];
    sl_actor_hot *hot_records = &actors->hot[(size_t)word * 64];
    uint64_t changed_cell = 0;
    uint64_t general = 0;
    uint64_t hash = 0;
    for (uint64_t dirty = actors->dirty[word]; dirty != 0; dirty &= dirty - 1) {
        size_t i = sl_lowest_bit(dirty);
        const sl_actor_state *next = &states[i];
        sl_actor_hot *hot = &hot_records[i];
        if ((hot->flags & SL_HOT_FAST_MOVE) == 0 || next->x < 0) {
            general |= dirty & -dirty;
            continue;
        }
        /* A change of cell or bucket is unpredictable, so this code has no branch on either. */
        uint32_t from = sl_cell_key(hot->x, hot->y);
        uint32_t to = sl_cell_key(next->x, next->y);
        bool large = (hot->flags & SL_HOT_LARGE) != 0;
        sl_bucket_move move = {word * 64 + (uint32_t)i, sl_bucket_key(from, large),
                               sl_bucket_key(to, large)};
        changed_cell |= (uint64_t)(from != to) << i;
        hash += sl_actor_hash(next->id, next->x, next->y, next->team) -
                sl_actor_hash(next->id, hot->x, hot->y, next->team);
        hot->x = next->x;
        hot->y = next->y;
        *cursor = move;
        cursor += move.from != move.to;
    }
    summary->hash_delta += hash;
    changes->changed_cell[word % SL_PAGE_WORDS] = changed_cell;
    changes->general[word % SL_PAGE_WORDS] = general;
    return cursor;
}

void sl_summarize_page(sl_actors *actors, uint32_t page, uint64_t *visibility_dirty,
                       sl_bucket_move *bucket_moves, sl_change_summary *total,
                       sl_page_changes *changes)
{
    SL_ASSERT(page < sl_pages_for(actors->slots));
    sl_change_summary summary = {.earliest_expiry = actors->pages[page].earliest_expiry};
    sl_bucket_move *cursor = &bucket_moves[(size_t)page * SL_PAGE_SLOTS];
    actors->pages[page].has_spawns = false;
    actors->pages[page].has_removals = false;
    *changes = (sl_page_changes){{0}, {0}};
    for (uint32_t word = page * SL_PAGE_WORDS; word < (page + 1) * SL_PAGE_WORDS; word++) {
        if (actors->dirty[word] == 0) {
            continue;
        }
        cursor = summarize_fast_moves(actors, word, cursor, &summary, changes);
        uint64_t changed = changes->changed_cell[word % SL_PAGE_WORDS];
        for (uint64_t rest = changes->general[word % SL_PAGE_WORDS]; rest != 0; rest &= rest - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(rest);
            const sl_actor_state *now = &actors->now[slot];
            const sl_actor_state *next = &actors->next[slot];
            bool source = (next->flags & (SL_ALIVE | SL_SOURCE)) == (SL_ALIVE | SL_SOURCE);
            actors->sources[word] =
                (actors->sources[word] & ~sl_bit(slot)) | (source ? sl_bit(slot) : 0);
            actors->hot[slot] = sl_hot_from_state(next);
            changed |= (uint64_t)summarize_general(now, next, &actors->pages[page], &summary)
                       << slot % 64;
            *cursor = (sl_bucket_move){slot, sl_bucket_key_of(now), sl_bucket_key_of(next)};
            cursor += cursor->from != cursor->to;
        }
        visibility_dirty[word] |= changed;
        summary.visibility_dirty_count += sl_count_bits(changed);
        summary.dirty_slots += sl_count_bits(actors->dirty[word]);
    }
    summary.bucket_moves = (uint32_t)(cursor - &bucket_moves[(size_t)page * SL_PAGE_SLOTS]);
    actors->pages[page].bucket_move_count = summary.bucket_moves;
    actors->pages[page].blockers_changed = summary.blockers_changed;
    sl_change_summary_add(total, &summary);
}

void sl_change_summary_add(sl_change_summary *total, const sl_change_summary *part)
{
    total->dirty_slots += part->dirty_slots;
    total->visibility_dirty_count += part->visibility_dirty_count;
    total->bucket_moves += part->bucket_moves;
    total->actors_gained += part->actors_gained;
    total->sources_gained += part->sources_gained;
    total->kinds |= part->kinds;
    total->has_large |= part->has_large;
    total->blockers_changed |= part->blockers_changed;
    total->has_ghosts |= part->has_ghosts;
    total->hash_delta += part->hash_delta;
    total->earliest_expiry = sl_earlier_expiry(total->earliest_expiry, part->earliest_expiry);
}
