/* An actor or source, as the rules of sight take it. */
#ifndef SL_FOOTPRINTS_VIEWER_H
#define SL_FOOTPRINTS_VIEWER_H

#include "actors/actor_state.h"
#include "fov/fov.h"

static inline int32_t sl_coarse_reach(int32_t reach, uint32_t coarseness)
{
    return reach < 0 ? reach : reach >> (2 * coarseness);
}

/* `states[slot]` must be looking. A source that follows a blocker sees past it too. */
static inline void sl_viewer_fill(sl_viewer *viewer, const sl_actor_state *states, uint32_t slot,
                                  const sl_grid *grid, uint32_t coarseness)
{
    const sl_actor_state *state = &states[slot];
    viewer->x = state->x;
    viewer->y = state->y;
    viewer->reach = state->reach;
    viewer->inner_reach = state->inner_reach;
    viewer->eye = state->eye;
    viewer->facing = state->facing;
    viewer->cone = state->cone;
    viewer->flying = (state->flags & SL_FLYING) != 0;
    viewer->blocks = false;
    viewer->body = (sightline_rect){0, 0, 0, 0};
    if (coarseness > 0) {
        viewer->x >>= coarseness;
        viewer->y >>= coarseness;
        viewer->reach = sl_coarse_reach(state->reach, coarseness);
        viewer->inner_reach = sl_coarse_reach(state->inner_reach, coarseness);
    } else if (state->flags & (SL_BLOCKS | SL_SOURCE)) {
        const sl_actor_state *body = state->parent == SL_NO_SLOT ? state : &states[state->parent];
        viewer->blocks = sl_is_blocking(body);
        viewer->body = sl_body_rect(body, grid);
    }
}

static inline sl_viewer sl_viewer_of(const sl_actor_state *states, uint32_t slot,
                                     const sl_grid *grid, uint32_t coarseness)
{
    sl_viewer viewer;
    sl_viewer_fill(&viewer, states, slot, grid, coarseness);
    return viewer;
}

#endif
