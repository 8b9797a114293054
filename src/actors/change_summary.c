#include "actors/change_summary.h"

#include "actors/sources.h"

static bool traits_differ(const sl_actor_state *a, const sl_actor_state *b)
{
    return ((uint32_t)((a->flags ^ b->flags) | (a->team ^ b->team) | (a->width ^ b->width) |
                       (a->height ^ b->height)) |
            (a->kinds ^ b->kinds)) != 0;
}

/* Takes any change but a plain move, and returns whether it alters an actor. */
static bool survey_change(const sl_actor_state *now, const sl_actor_state *next, sl_page *page,
                          sl_change_summary *found)
{
    int32_t gained = (next->flags & SL_ALIVE) - (now->flags & SL_ALIVE);
    page->births |= gained > 0;
    page->deaths |= (next->flags & SL_ALIVE) == 0;
    if (next->flags & SL_SOURCE) {
        found->sources_gained += gained;
        return false;
    }
    found->actors_gained += gained;
    found->kinds |= next->kinds;
    found->hash += sl_state_hash(next) - sl_state_hash(now);
    found->ghosts |= (next->flags & SL_GHOST) != 0;
    found->large |= sl_is_large(next);
    found->blockers |= sl_blocking_differs(now, next);
    return now->x != next->x || now->y != next->y || traits_differ(now, next);
}

/* Takes the walkers among one word's dirty slots, and needs no `now` for them. Sets the word's
 * changes, and returns the end of the crossings. */
SL_NOINLINE static sl_bucket_move *survey_walkers(sl_actors *actors, uint32_t word,
                                                  sl_bucket_move *crossing,
                                                  sl_change_summary *found,
                                                  sl_page_changes *changes)
{
    const sl_actor_state *states = &actors->next[(size_t)word * 64];
    sl_actor_hot *briefs = &actors->hot[(size_t)word * 64];
    uint64_t stepped = 0;
    uint64_t others = 0;
    uint64_t hash = 0;
    for (uint64_t dirty = actors->dirty[word]; dirty != 0; dirty &= dirty - 1) {
        size_t i = sl_lowest_bit(dirty);
        const sl_actor_state *next = &states[i];
        sl_actor_hot *brief = &briefs[i];
        if ((brief->flags & SL_HOT_FAST_MOVE) == 0 || next->x < 0) {
            others |= dirty & -dirty;
            continue;
        }
        /* Whether it has stepped or crossed is not predictable, so both are done always. */
        uint32_t from = sl_cell_key(brief->x, brief->y);
        uint32_t to = sl_cell_key(next->x, next->y);
        bool large = (brief->flags & SL_HOT_LARGE) != 0;
        sl_bucket_move crossed = {word * 64 + (uint32_t)i, sl_bucket_key(from, large),
                                  sl_bucket_key(to, large)};
        stepped |= (uint64_t)(from != to) << i;
        hash += sl_actor_hash(next->id, next->x, next->y, next->team) -
                sl_actor_hash(next->id, brief->x, brief->y, next->team);
        brief->x = next->x;
        brief->y = next->y;
        *crossing = crossed;
        crossing += crossed.from != crossed.to;
    }
    found->hash += hash;
    changes->changed_cell[word % SL_PAGE_WORDS] = stepped;
    changes->general[word % SL_PAGE_WORDS] = others;
    return crossing;
}

void sl_summarize_page(sl_actors *actors, uint32_t page, uint64_t *altered,
                       sl_bucket_move *crossings, sl_change_summary *survey,
                       sl_page_changes *changes)
{
    sl_change_summary found = {.earliest_expiry = actors->pages[page].earliest_expiry};
    sl_bucket_move *crossing = &crossings[(size_t)page * SL_PAGE_SLOTS];
    actors->pages[page].births = false;
    actors->pages[page].deaths = false;
    *changes = (sl_page_changes){{0}, {0}};
    for (uint32_t word = page * SL_PAGE_WORDS; word < (page + 1) * SL_PAGE_WORDS; word++) {
        if (actors->dirty[word] == 0) {
            continue;
        }
        crossing = survey_walkers(actors, word, crossing, &found, changes);
        uint64_t changed = changes->changed_cell[word % SL_PAGE_WORDS];
        for (uint64_t rest = changes->general[word % SL_PAGE_WORDS]; rest != 0; rest &= rest - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(rest);
            const sl_actor_state *now = &actors->now[slot];
            const sl_actor_state *next = &actors->next[slot];
            bool source = (next->flags & (SL_ALIVE | SL_SOURCE)) == (SL_ALIVE | SL_SOURCE);
            actors->sources[word] =
                (actors->sources[word] & ~sl_bit(slot)) | (source ? sl_bit(slot) : 0);
            actors->hot[slot] = sl_hot_from_state(next);
            changed |= (uint64_t)survey_change(now, next, &actors->pages[page], &found)
                       << slot % 64;
            *crossing = (sl_bucket_move){slot, sl_bucket_key_of(now), sl_bucket_key_of(next)};
            crossing += crossing->from != crossing->to;
        }
        altered[word] |= changed;
        found.altered += sl_count_bits(changed);
        found.dirty += sl_count_bits(actors->dirty[word]);
    }
    found.crossings = (uint32_t)(crossing - &crossings[(size_t)page * SL_PAGE_SLOTS]);
    actors->pages[page].crossings = found.crossings;
    actors->pages[page].blockers = found.blockers;
    sl_change_summary_add(survey, &found);
}

void sl_change_summary_add(sl_change_summary *total, const sl_change_summary *part)
{
    total->dirty += part->dirty;
    total->altered += part->altered;
    total->crossings += part->crossings;
    total->actors_gained += part->actors_gained;
    total->sources_gained += part->sources_gained;
    total->kinds |= part->kinds;
    total->large |= part->large;
    total->blockers |= part->blockers;
    total->ghosts |= part->ghosts;
    total->hash += part->hash;
    total->earliest_expiry = sl_earlier_expiry(total->earliest_expiry, part->earliest_expiry);
}
