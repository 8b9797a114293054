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
    page->deaths |= (next->flags & SL_ALIVE) == 0;
    if (next->flags & SL_SOURCE) {
        found->sources_gained += gained;
        return false;
    }
    found->actors_gained += gained;
    found->kinds |= next->kinds;
    found->large |= sl_is_large(next);
    found->blockers |= sl_blocking_differs(now, next);
    return now->x != next->x || now->y != next->y || traits_differ(now, next);
}

void sl_survey_page(sl_actors *actors, uint32_t page, uint64_t *altered, sl_crossing *crossings,
                    sl_survey *survey, sl_page_changes *changes)
{
    sl_survey found = {.soonest = actors->pages[page].soonest};
    sl_crossing *crossing = &crossings[(size_t)page * SL_PAGE_SLOTS];
    actors->pages[page].deaths = false;
    for (uint32_t word = page * SL_PAGE_WORDS; word < (page + 1) * SL_PAGE_WORDS; word++) {
        uint64_t changed = 0;
        uint64_t others = 0;
        uint64_t sources = 0;
        for (uint64_t dirty = actors->dirty[word]; dirty != 0; dirty &= dirty - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(dirty);
            const sl_state *now = &actors->now[slot];
            const sl_state *next = &actors->next[slot];
            /* The crossing is written always, and kept if it is one: that is not predictable. */
            if (sl_has_only_moved(now, next)) {
                changed |= (uint64_t)((now->x != next->x) | (now->y != next->y)) << slot % 64;
                *crossing = (sl_crossing){slot, sl_place_of_placed(now), sl_place_of_placed(next)};
            } else {
                others |= sl_bit(slot);
                sources |= (next->flags & SL_SOURCE) != 0 && (next->flags & SL_ALIVE) != 0
                               ? sl_bit(slot)
                               : 0;
                changed |= (uint64_t)survey_change(now, next, &actors->pages[page], &found)
                           << slot % 64;
                *crossing = (sl_crossing){slot, sl_place_of(now), sl_place_of(next)};
            }
            crossing += crossing->from != crossing->to;
        }
        altered[word] |= changed;
        actors->sources[word] = (actors->sources[word] & ~others) | sources;
        changes->stepped[word % SL_PAGE_WORDS] = changed & ~others;
        changes->others[word % SL_PAGE_WORDS] = others;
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
    total->soonest = sl_sooner(total->soonest, part->soonest);
}
