/* What the phases of a step need of an ordinary actor, in a quarter of the room of its state. Each
 * survey of a slot's `next` renews it. */
#ifndef SL_ACTORS_BRIEF_H
#define SL_ACTORS_BRIEF_H

#include "actors/state.h"

enum {
    /* A living actor on the map that blocks nothing. A command that is no move clears it, and so
     * does a failed step: while it is set, the brief is the last frame's and only the place
     * differs. */
    SL_BRIEF_WALKER = 1 << 0,
    SL_BRIEF_VIEWER = 1 << 1, /* a walker with sight all round */
    SL_BRIEF_TARGET = 1 << 2, /* a walker that is seen just when its own cell is */
    SL_BRIEF_FLYING = 1 << 3,
    SL_BRIEF_LARGE = 1 << 4,
    SL_BRIEF_TEAMLESS = 1 << 5
};

typedef struct sl_brief {
    int16_t x, y;
    int32_t reach;
    uint32_t kinds;
    uint16_t eye;
    uint8_t team; /* 0 if it is teamless */
    uint8_t traits;
} sl_brief;

static inline uint32_t sl_brief_team(const sl_brief *brief)
{
    return brief->traits & SL_BRIEF_TEAMLESS ? SIGHTLINE_TEAM_NONE : brief->team;
}

static inline sl_brief sl_brief_of(const sl_state *state)
{
    uint32_t traits = (state->flags & SL_FLYING ? SL_BRIEF_FLYING : 0U) |
                      (sl_is_large(state) ? SL_BRIEF_LARGE : 0U) |
                      (state->team == SIGHTLINE_TEAM_NONE ? SL_BRIEF_TEAMLESS : 0U);
    if (sl_is_placed(state) && (state->flags & (SL_BLOCKS | SL_PASSENGER)) == 0) {
        bool plain = !sl_is_large(state) && (state->flags & (SL_STEALTH | SL_ALWAYS_VISIBLE)) == 0;
        traits |= SL_BRIEF_WALKER | (plain ? SL_BRIEF_TARGET : 0U) |
                  (state->reach >= 0 && state->cone >= SL_ALL_ROUND ? SL_BRIEF_VIEWER : 0U);
    }
    uint32_t team = state->team == SIGHTLINE_TEAM_NONE ? 0 : state->team;
    return (sl_brief){state->x,   state->y,      state->reach,   state->kinds,
                      state->eye, (uint8_t)team, (uint8_t)traits};
}

#endif
