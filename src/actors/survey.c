#include "actors/survey.h"

#include "actors/sources.h"

static bool traits_differ(const sl_state *a, const sl_state *b)
{
    return ((uint32_t)((a->flags ^ b->flags) | (a->team ^ b->team) | (a->width ^ b->width) |
                       (a->height ^ b->height)) |
            (a->kinds ^ b->kinds)) != 0;
}

void sl_survey_page(sl_actors *actors, uint32_t page, uint64_t *altered, sl_crossing *crossings,
                    sl_survey *survey)
{
    sl_survey found = {.soonest = actors->pages[page].soonest};
    uint32_t deaths = 0;
    crossings += (size_t)page * SL_PAGE_SLOTS;
    sl_scan scan = sl_scan_page(actors->dirty, page);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        const sl_state *now = &actors->now[slot];
        const sl_state *next = &actors->next[slot];
        int32_t gained = (next->flags & SL_ALIVE) - (now->flags & SL_ALIVE);
        deaths |= ~(uint32_t)next->flags & SL_ALIVE;
        found.dirty++;
        if (next->flags & SL_SOURCE) {
            found.sources_gained += gained;
            continue;
        }
        if (now->x == next->x && now->y == next->y && !traits_differ(now, next)) {
            continue;
        }
        sl_bitset_add(altered, slot);
        found.altered++;
        found.actors_gained += gained;
        found.kinds |= next->kinds;
        found.large |= sl_is_large(next);
        if ((now->flags | next->flags) & SL_BLOCKS) {
            found.blockers |= sl_blocking_differs(now, next);
        }
        /* Written always and counted if it is one: which moves cross is not predictable. */
        sl_crossing crossing = {slot, sl_place_of(now), sl_place_of(next)};
        crossings[found.crossings] = crossing;
        found.crossings += crossing.from != crossing.to;
    }
    actors->pages[page].crossings = found.crossings;
    actors->pages[page].deaths = deaths != 0;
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
