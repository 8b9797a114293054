/* What the phases of a step need of an ordinary actor, in a quarter of the room of its state. Each
 * survey of a slot's `next` renews it. */
#ifndef SL_ACTORS_ACTOR_HOT_H
#define SL_ACTORS_ACTOR_HOT_H

#include "actors/actor_state.h"

enum {
    /* A living actor on the map that blocks nothing. A command that is no move clears it, and so
     * does a failed step: while it is set, the brief is the last frame's and only the place
     * differs. */
    SL_HOT_FAST_MOVE = 1 << 0,
    SL_HOT_FAST_LOOK = 1 << 1,       /* a walker with sight all round */
    SL_HOT_FAST_VISIBILITY = 1 << 2, /* a walker that is seen just when its own cell is */
    SL_HOT_FLYING = 1 << 3,
    SL_HOT_LARGE = 1 << 4,
    SL_HOT_NO_TEAM = 1 << 5
};

typedef struct sl_actor_hot {
    int16_t x, y;
    int32_t reach;
    uint32_t kinds;
    uint16_t eye;
    uint8_t team; /* 0 if it is teamless */
    uint8_t flags;
} sl_actor_hot;

static inline uint32_t sl_hot_team(const sl_actor_hot *brief)
{
    return brief->flags & SL_HOT_NO_TEAM ? SIGHTLINE_TEAM_NONE : brief->team;
}

static inline sl_actor_hot sl_hot_from_state(const sl_actor_state *state)
{
    uint32_t traits = (state->flags & SL_FLYING ? SL_HOT_FLYING : 0U) |
                      (sl_is_large(state) ? SL_HOT_LARGE : 0U) |
                      (state->team == SIGHTLINE_TEAM_NONE ? SL_HOT_NO_TEAM : 0U);
    if (sl_is_actor_on_map(state) && (state->flags & (SL_BLOCKS | SL_PASSENGER)) == 0) {
        bool plain = !sl_is_large(state) && (state->flags & (SL_STEALTH | SL_ALWAYS_VISIBLE)) == 0;
        traits |= SL_HOT_FAST_MOVE | (plain ? SL_HOT_FAST_VISIBILITY : 0U) |
                  (state->reach >= 0 && state->cone >= SL_FULL_CIRCLE ? SL_HOT_FAST_LOOK : 0U);
    }
    uint32_t team = state->team == SIGHTLINE_TEAM_NONE ? 0 : state->team;
    return (sl_actor_hot){state->x,   state->y,      state->reach,   state->kinds,
                          state->eye, (uint8_t)team, (uint8_t)traits};
}

#endif
