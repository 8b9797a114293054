/* An actor or source, as the rules of sight take it. */
#ifndef SL_FOOTPRINTS_VIEWER_H
#define SL_FOOTPRINTS_VIEWER_H

#include "actors/state.h"
#include "sight/look.h"

static inline int32_t sl_coarse_reach(int32_t reach, uint32_t coarseness)
{
    return reach < 0 ? reach : reach >> (2 * coarseness);
}

/* `states[slot]` must be looking. A source that follows a blocker sees past it too. */
static inline sl_viewer sl_viewer_of(const sl_state *states, uint32_t slot, const sl_grid *grid,
                                     uint32_t coarseness)
{
    const sl_state *state = &states[slot];
    const sl_state *body = state->leader == SL_NO_SLOT ? state : &states[state->leader];
    sl_viewer viewer = {
        .x = state->x >> coarseness,
        .y = state->y >> coarseness,
        .reach = sl_coarse_reach(state->reach, coarseness),
        .inner_reach = sl_coarse_reach(state->inner_reach, coarseness),
        .eye = state->eye,
        .facing = state->facing,
        .cone = state->cone,
        .flying = (state->flags & SL_FLYING) != 0,
        .blocks = coarseness == 0 && sl_is_blocking(body),
    };
    if (viewer.blocks) {
        viewer.body = sl_body(body, grid);
    }
    return viewer;
}

#endif
