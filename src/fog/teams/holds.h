/* A hold is a timer that keeps an actor visible to a team while it is out of that team's sight. A
 * hide delay or a reveal starts one.
 *
 * sl_actor_visibility owns the holds, whose memory comes from the world's slab. Jobs may change the
 * holds of different slots at once, each through a slab cache of its own. */
#ifndef SL_FOG_TEAMS_HOLDS_H
#define SL_FOG_TEAMS_HOLDS_H

#include "actors/actor_table.h"
#include "base/slab.h"
#include "base/team_set.h"

/* A save stores these values. */
typedef enum sl_hold_kind { SL_HOLD_REVEAL, SL_HOLD_HIDE_DELAY, SL_HOLD_KINDS } sl_hold_kind;

/* Holds all the timers of one actor. An actor has one only while some timer runs. */
typedef struct sl_hold {
    sl_teams in_sight;     /* These teams see the actor without a hold. */
    uint64_t earliest_end; /* This is the earliest of the ends that still lie ahead. */
    /* For each team and kind, this is the first frame in which the timer is over. */
    uint64_t ends[][SL_HOLD_KINDS];
} sl_hold;

/* Returns the first frame in which no timer holds the actor for the team. */
static inline uint64_t sl_hold_end(const sl_hold *hold, uint32_t team)
{
    const uint64_t *ends = hold->ends[team];
    return ends[SL_HOLD_REVEAL] > ends[SL_HOLD_HIDE_DELAY] ? ends[SL_HOLD_REVEAL]
                                                           : ends[SL_HOLD_HIDE_DELAY];
}

/* A hold is copied on write: `next` equals `now` until a step changes it. So a failed step can go
 * back to `now`. */
typedef struct sl_hold_pair {
    sl_hold *now, *next;
} sl_hold_pair;

typedef struct sl_holds {
    sl_slab *slab;
    uint32_t team_count;
    sl_hold_pair *slots; /* This array is NULL until the world needs a hold. */
    uint64_t *holding;   /* This bitset holds the slots whose `now` is not NULL. */
    uint32_t count;      /* `holding` has this many slots. Jobs add to it atomically. */
} sl_holds;

/* Numbers the last finished frame, and the one that the step makes. A refresh has them equal. */
typedef struct sl_frame_ids {
    uint64_t last, frame;
} sl_frame_ids;

static inline size_t sl_hold_size(const sl_holds *holds)
{
    return sizeof(sl_hold) + holds->team_count * sizeof(uint64_t[SL_HOLD_KINDS]);
}

/* Returns an empty cache for the calls that allocate or free holds. The caller must flush it. */
static inline sl_slab_cache sl_holds_cache(const sl_holds *holds)
{
    return (sl_slab_cache){.slab = holds->slab, .size = sl_hold_size(holds)};
}

void sl_holds_destroy(sl_holds *holds, sl_memory *memory);

/* Allocates the arrays, or grows them to the actors' capacity. */
sightline_status sl_holds_reserve(sl_holds *holds, const sl_actors *actors);

/* Keeps the actor visible to these teams at least until just before frame `end`. `seen` holds the
 * teams that saw it in the last frame. */
sightline_status sl_holds_extend(sl_holds *holds, sl_slab_cache *cache, uint32_t slot,
                                 sl_teams seen, sl_teams teams, sl_hold_kind kind, uint64_t end);

/* Starts the actor's hide delay for the teams that lose sight of it, and ends the timers that have
 * run out. On entry `*visible` holds the teams that have it in sight. The teams with a running
 * timer are added. For a removed actor, those are the teams that would hold it if it had lived.
 * `seen` is as for sl_holds_extend. */
sightline_status sl_holds_update(sl_holds *holds, sl_slab_cache *cache, uint32_t slot,
                                 const sl_actors *actors, sl_frame_ids frames, sl_teams seen,
                                 sl_teams *visible);

/* Adds to these words of the bitset `marked` the actors with a timer that ends by `frame`. */
void sl_holds_mark_expiring(const sl_holds *holds, sl_range words, uint64_t frame,
                            uint64_t *marked);

/* Makes the slot's `next` its `now`. The caller must add the result to `count`. */
int32_t sl_holds_publish(sl_holds *holds, sl_slab_cache *cache, uint32_t slot);

/* Discards what a failed step has changed. */
void sl_holds_roll_back(sl_holds *holds);

#endif
