#include "actors/sources.h"

#include "base/lazy.h"

void sl_sources_attach(sl_actors *actors, uint32_t slot, uint32_t leader)
{
    sl_link *links = actors->followers;
    links[slot] = (sl_link){links[leader].next, leader + 1};
    if (links[leader].next != 0) {
        links[links[leader].next - 1].previous = slot + 1;
    }
    links[leader].next = slot + 1;
    actors->follower_count++;
    sl_actors_mark_dirty(actors, leader);
}

static void follow(sl_state *source, const sl_state *leader)
{
    const uint16_t taken = SL_ALIVE | SL_FLYING | SL_PASSENGER;
    source->flags = (uint16_t)((source->flags & ~taken) | (leader->flags & taken));
    source->position = leader->position;
    source->x = leader->x;
    source->y = leader->y;
    source->eye = leader->eye;
    source->facing = leader->facing;
    if (source->flags & SL_TEAM_OF_LEADER) {
        source->team = leader->team;
    }
}

static void lead(sl_actors *actors, uint32_t leader)
{
    const sl_link *links = actors->followers;
    for (uint32_t link = links[leader].next; link != 0; link = links[link - 1].next) {
        if (actors->next[link - 1].flags & SL_ALIVE) {
            follow(&actors->next[link - 1], &actors->next[leader]);
            sl_actors_mark_dirty(actors, link - 1);
        }
    }
}

void sl_sources_follow_page(sl_actors *actors, uint32_t page)
{
    for (uint32_t word = page * SL_PAGE_WORDS; word < (page + 1) * SL_PAGE_WORDS; word++) {
        /* Other jobs mark followers here meanwhile. Those lead nobody, so a miss is harmless. */
        for (uint64_t bits = ck_pr_load_64(&actors->dirty[word]); bits != 0; bits &= bits - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(bits);
            if (actors->followers[slot].previous == 0) {
                lead(actors, slot);
            }
        }
    }
}

static bool is_due(uint64_t last_frame, uint64_t frame)
{
    return last_frame != 0 && last_frame < frame;
}

void sl_sources_mark_due(sl_actors *actors, uint64_t frame)
{
    if (!is_due(actors->soonest, frame)) {
        return;
    }
    /* The survey of the marked pages adds their own part back. */
    actors->soonest = 0;
    for (uint32_t page = 0; page < sl_pages_for(actors->slots); page++) {
        if (is_due(actors->pages[page].soonest, frame)) {
            sl_bitset_add(actors->page_marks, page);
        } else {
            actors->soonest = sl_sooner(actors->soonest, actors->pages[page].soonest);
        }
    }
}

void sl_sources_expire_page(sl_actors *actors, uint32_t page, uint64_t frame)
{
    if (!is_due(actors->pages[page].soonest, frame)) {
        return;
    }
    uint64_t soonest = 0;
    uint32_t end = sl_min_u32((page + 1) * SL_PAGE_SLOTS, actors->slots);
    for (uint32_t slot = page * SL_PAGE_SLOTS; slot < end; slot++) {
        sl_state *state = &actors->next[slot];
        if ((state->flags & (SL_ALIVE | SL_SOURCE)) != (SL_ALIVE | SL_SOURCE)) {
            continue;
        }
        if (is_due(state->last_frame, frame)) {
            state->flags ^= SL_ALIVE | SL_EXPIRED;
            sl_bitset_add(actors->dirty, slot);
        } else {
            soonest = sl_sooner(soonest, state->last_frame);
        }
    }
    actors->pages[page].soonest = soonest;
}

void sl_sources_revive(sl_actors *actors)
{
    sl_scan scan = sl_scan_all(actors->dirty, actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        sl_state *state = &actors->next[slot];
        if (state->flags & SL_EXPIRED) {
            state->flags ^= SL_ALIVE | SL_EXPIRED;
            sl_page *page = &actors->pages[slot >> SL_PAGE_SHIFT];
            page->soonest = sl_sooner(page->soonest, state->last_frame);
            actors->soonest = sl_sooner(actors->soonest, state->last_frame);
        }
    }
}
