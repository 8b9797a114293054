/* Starts, updates and ends the timers that keep actors visible, and the overrides. */
#include "fog/teams/holds.h"

#include <stdlib.h>
#include <string.h>

/* A move of more cells than this along an axis is a teleport. */
enum { LONGEST_STEP = 4 };

enum { HELD_SET, IN_SIGHT_SET, SETS_PER_HOLD };

enum { TIMER_KINDS = 1 << SL_HOLD_REVEAL | 1 << SL_HOLD_HIDE_DELAY };

/* A request first takes its teams out of the holds whose kinds are in the mask `ends`. It then adds
 * a hold, unless its `end` is 0. */
typedef struct hold_request {
    sl_teams teams;
    uint64_t end;
    uint32_t slot;
    sl_hold_kind kind;
    uint32_t ends;
    uint32_t next; /* This is the index plus one of the slot's next request, or 0. */
} hold_request;

static size_t hold_size(const sl_holds *holds)
{
    return sizeof(sl_hold) + SETS_PER_HOLD * sizeof(uint64_t) * holds->words;
}

static sl_hold *hold_at(const sl_holds *holds, const sl_list *list, size_t index)
{
    return (sl_hold *)((char *)list->items + index * hold_size(holds));
}

static sl_teams held_teams(const sl_holds *holds, const sl_hold *hold)
{
    return sl_teams_load(hold->sets, holds->words, HELD_SET);
}

void sl_holds_trim(sl_holds *holds)
{
    for (uint32_t i = 0; i < holds->page_count; i++) {
        sl_hold_page *page = &holds->pages[i];
        sl_release(holds->memory, page->next.items);
        sl_release(holds->memory, page->requests.items);
        page->next = page->requests = (sl_list){0};
    }
}

void sl_holds_destroy(sl_holds *holds)
{
    sl_holds_trim(holds);
    for (uint32_t page = 0; page < holds->page_count; page++) {
        sl_release(holds->memory, holds->pages[page].now.items);
    }
    sl_release(holds->memory, holds->pages);
}

sightline_status sl_holds_reserve(sl_holds *holds, const sl_actors *actors)
{
    uint32_t count = sl_pages_for(actors->capacity);
    SL_TRY(
        sl_grow_exact(holds->memory, SL_MEMORY_ACTORS, count, sizeof(sl_hold_page), &holds->pages));
    holds->page_count = count;
    return SIGHTLINE_OK;
}

static sightline_status add_request(sl_holds *holds, hold_request request)
{
    SL_ASSERT(request.slot >> SL_PAGE_SHIFT < holds->page_count);
    return sl_list_append(&holds->pages[request.slot >> SL_PAGE_SHIFT].requests, holds->memory,
                          &request, 1, sizeof request);
}

sightline_status sl_holds_request(sl_holds *holds, uint32_t slot, sl_teams teams, sl_hold_kind kind,
                                  uint64_t end)
{
    return add_request(holds,
                       (hold_request){.teams = teams, .end = end, .slot = slot, .kind = kind});
}

sightline_status sl_holds_request_override(sl_holds *holds, uint32_t slot, uint32_t team,
                                           sightline_override override)
{
    static const uint32_t ends[] = {[SIGHTLINE_OVERRIDE_AUTO] =
                                        1 << SL_HOLD_SHOW | 1 << SL_HOLD_HIDE | 1 << SL_HOLD_REVEAL,
                                    [SIGHTLINE_OVERRIDE_SHOW] = 1 << SL_HOLD_HIDE,
                                    [SIGHTLINE_OVERRIDE_HIDE] = 1 << SL_HOLD_SHOW | TIMER_KINDS};
    hold_request request = {.end = override == SIGHTLINE_OVERRIDE_AUTO ? 0 : UINT64_MAX,
                            .slot = slot,
                            .kind =
                                override == SIGHTLINE_OVERRIDE_HIDE ? SL_HOLD_HIDE : SL_HOLD_SHOW,
                            .ends = ends[override]};
    sl_teams_add(&request.teams, team);
    return add_request(holds, request);
}

const sl_hold *sl_holds_at(const sl_holds *holds, uint32_t page, size_t index)
{
    return index < holds->pages[page].now.count ? hold_at(holds, &holds->pages[page].now, index)
                                                : NULL;
}

/* Returns the index of the first hold from `first` on whose slot is not below this one. */
static size_t find_slot(const sl_holds *holds, const sl_list *list, size_t first, uint32_t slot)
{
    for (size_t end = list->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (hold_at(holds, list, middle)->slot < slot) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

uint64_t sl_holds_end(const sl_holds *holds, uint32_t slot, uint32_t team, sl_hold_kind kind)
{
    if (holds->count == 0) {
        return 0;
    }
    const sl_list *list = &holds->pages[slot >> SL_PAGE_SHIFT].now;
    for (size_t i = find_slot(holds, list, 0, slot);
         i < list->count && hold_at(holds, list, i)->slot == slot; i++) {
        const sl_hold *hold = hold_at(holds, list, i);
        if (hold->kind == kind && sl_bitset_has(hold->sets, team)) {
            return hold->end;
        }
    }
    return 0;
}

void sl_holds_open_page(sl_hold_cursor *cursor, uint32_t page, uint64_t *marked)
{
    sl_hold_page *lists = cursor->page = &cursor->holds->pages[page];
    SL_ASSERT(!lists->rewritten);
    cursor->read = 0;
    lists->next.count = 0;
    for (size_t i = 0; lists->earliest_end <= cursor->frames.frame && i < lists->now.count; i++) {
        const sl_hold *hold = hold_at(cursor->holds, &lists->now, i);
        if (hold->end <= cursor->frames.frame) {
            sl_bitset_add(marked, hold->slot);
        }
    }
    if (lists->requests.count > 0) {
        memset(cursor->first_request, 0, sizeof cursor->first_request);
    }
    hold_request *requests = lists->requests.items;
    for (uint32_t i = (uint32_t)lists->requests.count; i-- > 0;) {
        uint32_t *first = &cursor->first_request[requests[i].slot % SL_PAGE_SLOTS];
        requests[i].next = *first;
        *first = i + 1;
    }
}

/* Copies the holds from the cursor's place up to index `end` to the new list. */
static sightline_status copy_up_to(sl_hold_cursor *cursor, size_t end)
{
    const sl_holds *holds = cursor->holds;
    size_t first = cursor->read;
    cursor->read = end;
    return end == first ? SIGHTLINE_OK
                        : sl_list_append(&cursor->page->next, holds->memory,
                                         hold_at(holds, &cursor->page->now, first), end - first,
                                         hold_size(holds));
}

/* Adds a hold for the actor whose holds in the new list start at index `first`. Of two holds of one
 * kind for a team, only the longer keeps it. */
static sightline_status extend(const sl_hold_cursor *cursor, size_t first, hold_request added)
{
    const sl_holds *holds = cursor->holds;
    sl_list *list = &cursor->page->next;
    sl_hold *unused = NULL;
    SL_TRY(
        sl_grow(holds->memory, SL_MEMORY_ACTORS, list->count + 1, hold_size(holds), &list->items));
    for (size_t i = first; i < list->count; i++) {
        sl_hold *hold = hold_at(holds, list, i);
        sl_teams teams = held_teams(holds, hold);
        if (hold->kind == added.kind && hold->end >= added.end) {
            added.teams = sl_teams_minus(added.teams, teams);
        } else if (hold->kind == added.kind) {
            teams = sl_teams_minus(teams, added.teams);
            sl_teams_store(hold->sets, holds->words, HELD_SET, teams);
        }
        unused = sl_teams_any(teams) ? unused : hold;
    }
    sl_hold *hold = unused ? unused : hold_at(holds, list, list->count++);
    *hold = (sl_hold){added.end, added.slot, added.kind};
    sl_teams_store(hold->sets, holds->words, HELD_SET, added.teams);
    return SIGHTLINE_OK;
}

/* Takes the teams out of those of the actor's holds, from index `first` of the new list on, whose
 * kinds are in the mask. */
static void end_holds(const sl_hold_cursor *cursor, size_t first, uint32_t kinds, sl_teams teams)
{
    const sl_holds *holds = cursor->holds;
    for (size_t i = first; kinds != 0 && i < cursor->page->next.count; i++) {
        sl_hold *hold = hold_at(holds, &cursor->page->next, i);
        if (kinds >> hold->kind & 1) {
            sl_teams_store(hold->sets, holds->words, HELD_SET,
                           sl_teams_minus(held_teams(holds, hold), teams));
        }
    }
}

static sl_teams hidden_teams(const sl_hold_cursor *cursor, size_t first)
{
    sl_teams teams = {{0}};
    for (size_t i = first; i < cursor->page->next.count; i++) {
        const sl_hold *hold = hold_at(cursor->holds, &cursor->page->next, i);
        teams = hold->kind == SL_HOLD_HIDE ? sl_teams_or(teams, held_teams(cursor->holds, hold))
                                           : teams;
    }
    return teams;
}

/* Returns whether the actor cloaks, teleports, or leaves or enters the map. A hide delay would then
 * show what the team could not have followed by eye. */
static bool ends_hide_delay(const sl_actors *actors, uint32_t slot)
{
    sl_actor_state now = sl_actor_at(&actors->now, slot);
    sl_actor_state next = sl_actor_at(&actors->next, slot);
    return sl_is_actor(&now) &&
           ((next.flags & ~now.flags & SL_STEALTH) != 0 || (now.x < 0) != (next.x < 0) ||
            abs(next.x - now.x) > LONGEST_STEP || abs(next.y - now.y) > LONGEST_STEP);
}

/* Drops the actor's holds that are over, from index `first` of the new list on, and returns the
 * teams of the others, whatever their kind. */
static sl_teams keep_running(const sl_hold_cursor *cursor, size_t first, uint32_t slot,
                             sl_teams in_sight)
{
    const sl_holds *holds = cursor->holds;
    sl_list *list = &cursor->page->next;
    bool no_delay = ends_hide_delay(cursor->actors, slot);
    sl_teams held = {{0}};
    size_t kept = first;
    for (size_t i = first; i < list->count; i++) {
        sl_hold *hold = hold_at(holds, list, i);
        if (hold->end > cursor->frames.frame && sl_teams_any(held_teams(holds, hold)) &&
            !(no_delay && hold->kind == SL_HOLD_HIDE_DELAY)) {
            held = sl_teams_or(held, held_teams(holds, hold));
            sl_teams_store(hold->sets, holds->words, IN_SIGHT_SET, in_sight);
            memmove(hold_at(holds, list, kept++), hold, hold_size(holds));
        }
    }
    list->count = sl_slot_is_actor(&cursor->actors->next, slot) ? kept : first;
    return held;
}

sightline_status sl_holds_update(sl_hold_cursor *cursor, uint32_t slot, sl_teams seen,
                                 sl_teams *visible, sl_teams *hidden)
{
    const sl_holds *holds = cursor->holds;
    sl_hold_page *page = cursor->page;
    const sl_actor_columns *next = &cursor->actors->next;
    size_t begin = find_slot(holds, &page->now, cursor->read, slot);
    size_t end = begin;
    while (end < page->now.count && hold_at(holds, &page->now, end)->slot == slot) {
        seen = sl_teams_load(hold_at(holds, &page->now, end++)->sets, holds->words, IN_SIGHT_SET);
    }
    sl_teams lost_sight = sl_teams_minus(seen, *visible);
    bool starts_delay =
        (next->hot[slot].flags & SL_HAS_HIDE_DELAY) != 0 && sl_teams_any(lost_sight);
    uint32_t request = page->requests.count > 0 ? cursor->first_request[slot % SL_PAGE_SLOTS] : 0;
    if (begin == end && !starts_delay && request == 0) {
        return SIGHTLINE_OK;
    }
    page->rewritten = true;
    SL_TRY(copy_up_to(cursor, end));
    size_t first = page->next.count - (end - begin);
    const hold_request *requests = page->requests.items;
    for (; request != 0; request = requests[request - 1].next) {
        end_holds(cursor, first, requests[request - 1].ends, requests[request - 1].teams);
        SL_TRY(requests[request - 1].end != 0 ? extend(cursor, first, requests[request - 1])
                                              : SIGHTLINE_OK);
    }
    if (starts_delay) {
        uint64_t delay_end = cursor->frames.last + next->cold[slot].hide_delay + 1;
        SL_TRY(extend(
            cursor, first,
            (hold_request){
                .teams = lost_sight, .end = delay_end, .slot = slot, .kind = SL_HOLD_HIDE_DELAY}));
    }
    /* No timer runs for a passenger, nor for a team that the actor is hidden from. That team does
     * not have it in sight either, so no hide delay starts when the override is lifted. */
    const sl_teams all_teams = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    *hidden = hidden_teams(cursor, first);
    end_holds(cursor, first, TIMER_KINDS,
              next->hot[slot].flags & SL_PASSENGER ? all_teams : *hidden);
    sl_teams in_sight = sl_teams_minus(*visible, *hidden);
    *visible =
        sl_teams_minus(sl_teams_or(in_sight, keep_running(cursor, first, slot, in_sight)), *hidden);
    return SIGHTLINE_OK;
}

static uint64_t hash_override(const sl_hold_cursor *cursor, const sl_hold *hold)
{
    uint64_t id = cursor->actors->next.identity[hold->slot].id;
    uint64_t hash = 0;
    sl_teams teams = held_teams(cursor->holds, hold);
    for (uint32_t team = 0; (TIMER_KINDS >> hold->kind & 1) == 0 && sl_teams_pop(&teams, &team);) {
        hash += sl_mix(id, team * SL_HOLD_KINDS + hold->kind);
    }
    return hash;
}

sightline_status sl_holds_close_page(sl_hold_cursor *cursor)
{
    sl_hold_page *page = cursor->page;
    if (!page->rewritten) {
        return SIGHTLINE_OK;
    }
    SL_TRY(copy_up_to(cursor, page->now.count));
    page->next_earliest_end = UINT64_MAX;
    page->next_hash = 0;
    for (size_t i = 0; i < page->next.count; i++) {
        const sl_hold *hold = hold_at(cursor->holds, &page->next, i);
        page->next_earliest_end =
            hold->end < page->next_earliest_end ? hold->end : page->next_earliest_end;
        page->next_hash += hash_override(cursor, hold);
    }
    return SIGHTLINE_OK;
}

void sl_holds_finish(sl_holds *holds, bool succeeded)
{
    holds->count = 0;
    holds->hash = 0;
    holds->earliest_end = UINT64_MAX;
    for (sl_hold_page *page = holds->pages; page && page < holds->pages + holds->page_count;
         page++) {
        if (succeeded && page->rewritten) {
            *page = (sl_hold_page){.now = page->next,
                                   .next = page->now,
                                   .earliest_end = page->next_earliest_end,
                                   .hash = page->next_hash,
                                   .requests = page->requests};
        }
        page->rewritten = false;
        page->requests.count = 0;
        holds->count += page->now.count;
        holds->hash += page->hash;
        if (page->now.count > 0 && page->earliest_end < holds->earliest_end) {
            holds->earliest_end = page->earliest_end;
        }
    }
}
