/* Holds keep an actor visible to a team for a time, out of sight: a hide delay, or a reveal. */
#ifndef SL_FOG_TEAMS_HOLDS_H
#define SL_FOG_TEAMS_HOLDS_H

#include "actors/actor_table.h"
#include "base/slab.h"
#include "base/team_set.h"

/* An actor has one only while some team holds it. */
typedef struct sl_hold {
    sl_teams in_sight;
    uint64_t soonest; /* of the ends that are still ahead */
    uint64_t ends[];  /* by team: the first frame in which it is not held */
} sl_hold;

/* A step copies a hold before it changes it, so the last frame's is there to go back to. */
typedef struct sl_hold_pair {
    sl_hold *now, *next;
} sl_hold_pair;

typedef struct sl_holds {
    sl_slab *slab;
    uint32_t team_count;
    sl_hold_pair *slots; /* NULL until a world needs any */
    uint64_t *holding;   /* bits: the slots whose `now` is not NULL */
    uint32_t count;      /* of those; ck_pr */
} sl_holds;

/* The last finished frame, and the one being made. In a refresh they are the same. */
typedef struct sl_frame_ids {
    uint64_t last, frame;
} sl_frame_ids;

static inline size_t sl_hold_size(const sl_holds *holds)
{
    return sizeof(sl_hold) + holds->team_count * sizeof(uint64_t);
}

/* For the calls below that make or free holds. The job closes it. */
static inline sl_slab_cache sl_holds_stock(const sl_holds *holds)
{
    return (sl_slab_cache){.slab = holds->slab, .size = sl_hold_size(holds)};
}

void sl_holds_destroy(sl_holds *holds, sl_memory *memory);

/* Makes the columns, or grows them to the actors' capacity. */
sightline_status sl_holds_reserve(sl_holds *holds, const sl_actors *actors);

/* Holds the actor for one team until just before `end`. `seen` is who saw it in the last frame. */
sightline_status sl_holds_extend(sl_holds *holds, sl_slab_cache *stock, uint32_t slot,
                                 sl_teams seen, uint32_t team, uint64_t end);

/* Brings the actor's hold up to this frame, and adds the teams that hold it to `*visible`, which
 * enters as those that have it in sight. */
sightline_status sl_holds_renew(sl_holds *holds, sl_slab_cache *stock, uint32_t slot,
                                const sl_actor_state *actor, sl_frame_ids moment, sl_teams seen,
                                sl_teams *visible);

/* Marks the actors in these words of slots that have a hold which ends by this frame. */
void sl_holds_mark_due(const sl_holds *holds, sl_range words, uint64_t frame, uint64_t *marked);

/* From any job, each for its own slots. Returns what the job must add to `count`. */
int32_t sl_holds_publish(sl_holds *holds, sl_slab_cache *stock, uint32_t slot);

void sl_holds_abandon(sl_holds *holds);

#endif
