/* Starts, updates and ends the timers that keep actors visible. */
#include "fog/teams/holds.h"

#include "base/lazy.h"

#include <stdlib.h>
#include <string.h>

/* A move of more cells than this along an axis is a teleport. */
enum { LONGEST_STEP = 4 };

void sl_holds_destroy(sl_holds *holds, sl_memory *memory)
{
    /* The holds themselves lie in the slab's pages, and are freed with those. */
    sl_release(memory, holds->slots);
    sl_release(memory, holds->holding);
}

sightline_status sl_holds_reserve(sl_holds *holds, const sl_actors *actors)
{
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_slot_words(actors->capacity),
                         sizeof(uint64_t), &holds->holding));
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(sl_hold_pair),
                         &holds->slots);
}

/* Gives the pair a `next` of its own, which starts as a copy of `now`. */
static sightline_status make_writable(sl_holds *holds, sl_slab_cache *cache, sl_hold_pair *pair,
                                      sl_teams seen)
{
    if (pair->next != pair->now && pair->next != NULL) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_slab_cache_allocate(cache, &pair->next));
    if (pair->now) {
        memcpy(pair->next, pair->now, sl_hold_size(holds));
    } else {
        memset(pair->next, 0, sl_hold_size(holds));
        pair->next->in_sight = seen;
    }
    return SIGHTLINE_OK;
}

/* Replaces the pair's `next`, and frees the old one unless it is also `now`. */
static void replace_next(sl_slab_cache *cache, sl_hold_pair *pair, sl_hold *next)
{
    if (pair->next && pair->next != pair->now) {
        sl_slab_cache_free(cache, pair->next);
    }
    pair->next = next;
}

sightline_status sl_holds_extend(sl_holds *holds, sl_slab_cache *cache, uint32_t slot,
                                 sl_teams seen, sl_teams teams, sl_hold_kind kind, uint64_t end)
{
    SL_ASSERT(holds->slots != NULL);
    SL_TRY(make_writable(holds, cache, &holds->slots[slot], seen));
    sl_hold *hold = holds->slots[slot].next;
    for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
        SL_ASSERT(team < holds->team_count);
        if (hold->ends[team][kind] < end) {
            hold->ends[team][kind] = end;
        }
    }
    return SIGHTLINE_OK;
}

/* Returns the teams whose timer runs beyond `frame`, and updates `earliest_end`. */
static sl_teams teams_still_held(sl_hold *hold, uint32_t team_count, uint64_t frame)
{
    sl_teams held = {{0}};
    hold->earliest_end = UINT64_MAX;
    for (uint32_t team = 0; team < team_count; team++) {
        uint64_t end = sl_hold_end(hold, team);
        if (end > frame) {
            sl_teams_add(&held, team);
            hold->earliest_end = end < hold->earliest_end ? end : hold->earliest_end;
        }
    }
    return held;
}

/* Returns whether the actor cloaks, teleports, or leaves or enters the map. A hide delay would then
 * show what the team could not have followed by eye. */
static bool vanishes(const sl_actor_state *now, const sl_actor_state *next)
{
    return sl_is_actor(now) &&
           ((next->flags & ~now->flags & SL_STEALTH) != 0 || (now->x < 0) != (next->x < 0) ||
            abs(next->x - now->x) > LONGEST_STEP || abs(next->y - now->y) > LONGEST_STEP);
}

sightline_status sl_holds_update(sl_holds *holds, sl_slab_cache *cache, uint32_t slot,
                                 const sl_actors *actors, sl_frame_ids frames, sl_teams seen,
                                 sl_teams *visible)
{
    sl_hold_pair *pair = &holds->slots[slot];
    const sl_actor_state *actor = &actors->next[slot];
    if (actor->flags & SL_PASSENGER) {
        replace_next(cache, pair, NULL);
        return SIGHTLINE_OK;
    }
    sl_teams lost_sight = sl_teams_minus(pair->now ? pair->now->in_sight : seen, *visible);
    if (actor->hide_delay > 0 && sl_teams_any(lost_sight)) {
        SL_TRY(sl_holds_extend(holds, cache, slot, seen, lost_sight, SL_HOLD_HIDE_DELAY,
                               frames.last + actor->hide_delay + 1));
    }
    if (pair->next == NULL) {
        return SIGHTLINE_OK;
    }
    SL_TRY(make_writable(holds, cache, pair, seen));
    if (vanishes(&actors->now[slot], actor)) {
        for (uint32_t team = 0; team < holds->team_count; team++) {
            pair->next->ends[team][SL_HOLD_HIDE_DELAY] = 0;
        }
    }
    pair->next->in_sight = *visible;
    sl_teams held = teams_still_held(pair->next, holds->team_count, frames.frame);
    *visible = sl_teams_or(*visible, held);
    if (!sl_teams_any(held) || !sl_is_actor(actor)) {
        replace_next(cache, pair, NULL);
    }
    return SIGHTLINE_OK;
}

void sl_holds_mark_expiring(const sl_holds *holds, sl_range words, uint64_t frame, uint64_t *marked)
{
    for (uint32_t word = words.begin; holds->count > 0 && word < words.end; word++) {
        for (uint64_t rest = holds->holding[word] & ~marked[word]; rest != 0; rest &= rest - 1) {
            const sl_hold *hold = holds->slots[word * 64 + sl_lowest_bit(rest)].now;
            marked[word] |= hold->earliest_end <= frame ? rest & -rest : 0;
        }
    }
}

int32_t sl_holds_publish(sl_holds *holds, sl_slab_cache *cache, uint32_t slot)
{
    sl_hold_pair *pair = &holds->slots[slot];
    int32_t gained = (pair->next != NULL) - (pair->now != NULL);
    if (gained != 0) {
        /* This is relaxed: other jobs change other bits, and the join of the parallel-for orders
         * them. */
        ck_pr_xor_64(&holds->holding[slot / 64], sl_bit(slot));
    }
    if (pair->now && pair->now != pair->next) {
        sl_slab_cache_free(cache, pair->now);
    }
    pair->now = pair->next;
    return gained;
}

void sl_holds_roll_back(sl_holds *holds)
{
    sl_slab_cache cache = sl_holds_cache(holds);
    for (size_t slot = 0; slot < sl_allocation_size(holds->slots) / sizeof(sl_hold_pair); slot++) {
        replace_next(&cache, &holds->slots[slot], holds->slots[slot].now);
    }
    sl_slab_cache_flush(&cache);
}
