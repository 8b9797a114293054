#include "actors/survey.h"

#include "actors/sources.h"

static bool traits_differ(const sl_state *a, const sl_state *b)
{
    return ((uint32_t)((a->flags ^ b->flags) | (a->team ^ b->team) | (a->width ^ b->width) |
                       (a->height ^ b->height)) |
            (a->kinds ^ b->kinds)) != 0;
}

/* Takes any change but a plain move, and returns whether it alters an actor. */
static bool survey_change(const sl_state *now, const sl_state *next, sl_page *page,
                          sl_survey *found)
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
SL_NOINLINE static sl_crossing *survey_walkers(sl_actors *actors, uint32_t word,
                                               sl_crossing *crossing, sl_survey *found,
                                               sl_page_changes *changes)
{
    const sl_state *states = &actors->next[(size_t)word * 64];
    sl_brief *briefs = &actors->briefs[(size_t)word * 64];
    uint64_t stepped = 0;
    uint64_t others = 0;
    uint64_t hash = 0;
    for (uint64_t dirty = actors->dirty[word]; dirty != 0; dirty &= dirty - 1) {
        size_t i = sl_lowest_bit(dirty);
        const sl_state *next = &states[i];
        sl_brief *brief = &briefs[i];
        if ((brief->traits & SL_BRIEF_WALKER) == 0 || next->x < 0) {
            others |= dirty & -dirty;
            continue;
        }
        /* Whether it has stepped or crossed is not predictable, so both are done always. */
        uint32_t from = sl_cell_packed(brief->x, brief->y);
        uint32_t to = sl_cell_packed(next->x, next->y);
        bool large = (brief->traits & SL_BRIEF_LARGE) != 0;
        sl_crossing crossed = {word * 64 + (uint32_t)i, sl_place_at(from, large),
                               sl_place_at(to, large)};
        stepped |= (uint64_t)(from != to) << i;
        hash += sl_actor_hash(next->id, next->x, next->y, next->team) -
                sl_actor_hash(next->id, brief->x, brief->y, next->team);
        brief->x = next->x;
        brief->y = next->y;
        *crossing = crossed;
        crossing += crossed.from != crossed.to;
    }
    found->hash += hash;
    changes->stepped[word % SL_PAGE_WORDS] = stepped;
    changes->others[word % SL_PAGE_WORDS] = others;
    return crossing;
}

void sl_survey_page(sl_actors *actors, uint32_t page, uint64_t *altered, sl_crossing *crossings,
                    sl_survey *survey, sl_page_changes *changes)
{
    sl_survey found = {.soonest = actors->pages[page].soonest};
    sl_crossing *crossing = &crossings[(size_t)page * SL_PAGE_SLOTS];
    actors->pages[page].births = false;
    actors->pages[page].deaths = false;
    *changes = (sl_page_changes){{0}, {0}};
    for (uint32_t word = page * SL_PAGE_WORDS; word < (page + 1) * SL_PAGE_WORDS; word++) {
        if (actors->dirty[word] == 0) {
            continue;
        }
        crossing = survey_walkers(actors, word, crossing, &found, changes);
        uint64_t changed = changes->stepped[word % SL_PAGE_WORDS];
        for (uint64_t rest = changes->others[word % SL_PAGE_WORDS]; rest != 0; rest &= rest - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(rest);
            const sl_state *now = &actors->now[slot];
            const sl_state *next = &actors->next[slot];
            bool source = (next->flags & (SL_ALIVE | SL_SOURCE)) == (SL_ALIVE | SL_SOURCE);
            actors->sources[word] =
                (actors->sources[word] & ~sl_bit(slot)) | (source ? sl_bit(slot) : 0);
            actors->briefs[slot] = sl_brief_of(next);
            changed |= (uint64_t)survey_change(now, next, &actors->pages[page], &found)
                       << slot % 64;
            *crossing = (sl_crossing){slot, sl_place_of(now), sl_place_of(next)};
            crossing += crossing->from != crossing->to;
        }
        altered[word] |= changed;
        found.altered += sl_count_bits(changed);
        found.dirty += sl_count_bits(actors->dirty[word]);
    }
    found.crossings = (uint32_t)(crossing - &crossings[(size_t)page * SL_PAGE_SLOTS]);
    actors->pages[page].crossings = found.crossings;
    actors->pages[page].blockers = found.blockers;
    sl_survey_add(survey, &found);
}

void sl_survey_add(sl_survey *total, const sl_survey *part)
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
    total->soonest = sl_sooner(total->soonest, part->soonest);
}
