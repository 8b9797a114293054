/* The hot record of an actor: a 16-byte copy of the fields that a step reads most often.
 *
 * Most of a move's cost is cache misses, and four hot records fit in the cache line that one full
 * state takes. The actor table owns them, and sl_summarize_page updates them from `next`. */
#ifndef SL_ACTORS_ACTOR_HOT_H
#define SL_ACTORS_ACTOR_HOT_H

#include "actors/actor_state.h"

enum {
    /* The actor is alive, on the map, and neither a blocker nor a passenger. Any command other than
       a move clears this flag, and so does a failed step. So while it is set, the record matches
       the last frame, and `next` can differ from it only in position. */
    SL_HOT_FAST_MOVE = 1 << 0,
    /* The actor has SL_HOT_FAST_MOVE, and is seen exactly when its own cell is. */
    SL_HOT_FAST_VISIBILITY = 1 << 1,
    /* The actor has SL_HOT_FAST_MOVE and sight without a cone, so the hot record alone gives its
       sight footprint. */
    SL_HOT_FAST_VIEWER = 1 << 2,
    SL_HOT_FLYING = 1 << 3,
    SL_HOT_LARGE = 1 << 4,
    SL_HOT_NO_TEAM = 1 << 5
};

typedef struct sl_actor_hot {
    int16_t x, y;
    int32_t reach;
    uint32_t kinds;
    uint16_t eye; /* This is the height of the eye above the ground. */
    uint8_t team; /* The team is 0 with SL_HOT_NO_TEAM. */
    uint8_t flags;
} sl_actor_hot;

static inline sl_actor_hot sl_hot_from_state(const sl_actor_state *state)
{
    uint32_t flags = (state->flags & SL_FLYING ? SL_HOT_FLYING : 0U) |
                     (sl_is_large(state) ? SL_HOT_LARGE : 0U) |
                     (state->team == SIGHTLINE_TEAM_NONE ? SL_HOT_NO_TEAM : 0U);
    if (sl_is_actor_on_map(state) && (state->flags & (SL_OPAQUE | SL_PASSENGER)) == 0) {
        bool seen_with_cell =
            !sl_is_large(state) && (state->flags & (SL_STEALTH | SL_ALWAYS_VISIBLE)) == 0;
        flags |= SL_HOT_FAST_MOVE | (seen_with_cell ? SL_HOT_FAST_VISIBILITY : 0U) |
                 (state->reach >= 0 && state->cone >= SL_FULL_CIRCLE ? SL_HOT_FAST_VIEWER : 0U);
    }
    uint32_t team = state->team == SIGHTLINE_TEAM_NONE ? 0 : state->team;
    return (sl_actor_hot){state->x,   state->y,      state->reach,  state->kinds,
                          state->eye, (uint8_t)team, (uint8_t)flags};
}

/* Returns the actor's team, or SIGHTLINE_TEAM_NONE, which does not fit in the record's byte. */
static inline uint32_t sl_hot_team(const sl_actor_hot *hot)
{
    return hot->flags & SL_HOT_NO_TEAM ? SIGHTLINE_TEAM_NONE : hot->team;
}

#endif
