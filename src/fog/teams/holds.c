#include "fog/teams/holds.h"

#include "base/lazy.h"

#include <string.h>

void sl_holds_destroy(sl_holds *holds, sl_memory *memory)
{
    /* The holds themselves are small enough to go with the slab. */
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

static sightline_status make_writable(sl_holds *holds, sl_slab_cache *stock, sl_hold_pair *pair,
                                      sl_teams seen)
{
    if (pair->next != pair->now && pair->next != NULL) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_slab_cache_allocate(stock, &pair->next));
    if (pair->now) {
        memcpy(pair->next, pair->now, sl_hold_size(holds));
    } else {
        memset(pair->next, 0, sl_hold_size(holds));
        pair->next->in_sight = seen;
    }
    return SIGHTLINE_OK;
}

/* Frees `next`, unless it is the last frame's too, and puts another in its place. */
static void replace_next(sl_slab_cache *stock, sl_hold_pair *pair, sl_hold *next)
{
    if (pair->next && pair->next != pair->now) {
        sl_slab_cache_free(stock, pair->next);
    }
    pair->next = next;
}

sightline_status sl_holds_extend(sl_holds *holds, sl_slab_cache *stock, uint32_t slot,
                                 sl_teams seen, uint32_t team, uint64_t end)
{
    SL_TRY(make_writable(holds, stock, &holds->slots[slot], seen));
    sl_hold *hold = holds->slots[slot].next;
    if (hold->ends[team] < end) {
        hold->ends[team] = end;
    }
    return SIGHTLINE_OK;
}

static sl_teams still_held(sl_hold *hold, uint32_t teams, uint64_t frame)
{
    sl_teams held = {{0}};
    hold->soonest = UINT64_MAX;
    for (uint32_t team = 0; team < teams; team++) {
        if (hold->ends[team] > frame) {
            sl_teams_add(&held, team);
            hold->soonest = hold->ends[team] < hold->soonest ? hold->ends[team] : hold->soonest;
        }
    }
    return held;
}

sightline_status sl_holds_renew(sl_holds *holds, sl_slab_cache *stock, uint32_t slot,
                                const sl_actor_state *actor, sl_frame_ids moment, sl_teams seen,
                                sl_teams *visible)
{
    sl_hold_pair *pair = &holds->slots[slot];
    if ((actor->flags & (SL_ALIVE | SL_PASSENGER)) != SL_ALIVE) {
        replace_next(stock, pair, NULL);
        return SIGHTLINE_OK;
    }
    sl_teams left = sl_teams_minus(pair->now ? pair->now->in_sight : seen, *visible);
    for (uint32_t team = 0; actor->hide_delay > 0 && sl_teams_pop(&left, &team);) {
        SL_TRY(
            sl_holds_extend(holds, stock, slot, seen, team, moment.last + actor->hide_delay + 1));
    }
    if (pair->next == NULL) {
        return SIGHTLINE_OK;
    }
    SL_TRY(make_writable(holds, stock, pair, seen));
    pair->next->in_sight = *visible;
    sl_teams held = still_held(pair->next, holds->team_count, moment.frame);
    *visible = sl_teams_or(*visible, held);
    if (!sl_teams_any(held)) {
        replace_next(stock, pair, NULL);
    }
    return SIGHTLINE_OK;
}

void sl_holds_mark_due(const sl_holds *holds, sl_range words, uint64_t frame, uint64_t *marked)
{
    for (uint32_t word = words.begin; holds->count > 0 && word < words.end; word++) {
        for (uint64_t rest = holds->holding[word] & ~marked[word]; rest != 0; rest &= rest - 1) {
            const sl_hold *hold = holds->slots[word * 64 + sl_lowest_bit(rest)].now;
            marked[word] |= hold->soonest <= frame ? rest & -rest : 0;
        }
    }
}

int32_t sl_holds_publish(sl_holds *holds, sl_slab_cache *stock, uint32_t slot)
{
    sl_hold_pair *pair = &holds->slots[slot];
    int32_t gained = (pair->next != NULL) - (pair->now != NULL);
    if (gained != 0) {
        /* Relaxed: other jobs change other bits, and the end of the round orders them. */
        ck_pr_xor_64(&holds->holding[slot / 64], sl_bit(slot));
    }
    if (pair->now && pair->now != pair->next) {
        sl_slab_cache_free(stock, pair->now);
    }
    pair->now = pair->next;
    return gained;
}

void sl_holds_abandon(sl_holds *holds)
{
    sl_slab_cache stock = sl_holds_stock(holds);
    for (size_t slot = 0; slot < sl_allocation_size(holds->slots) / sizeof(sl_hold_pair); slot++) {
        replace_next(&stock, &holds->slots[slot], holds->slots[slot].now);
    }
    sl_slab_cache_flush(&stock);
}
