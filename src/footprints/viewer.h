/* Converts the state of an actor or source into the sl_viewer that src/fov takes. */
#ifndef SL_FOOTPRINTS_VIEWER_H
#define SL_FOOTPRINTS_VIEWER_H

#include "actors/actor_hot.h"
#include "fov/fov.h"
#include "platform/assert.h"

/* Converts a reach to the cells of a coarser grid. A reach is a squared radius, so it shifts twice
 * as far as a coordinate. A negative reach means no sight, and stays as it is. */
static inline int32_t sl_coarse_reach(int32_t reach, uint32_t coarseness)
{
    return reach < 0 ? reach : reach >> (2 * coarseness);
}

/* Returns the viewer for `states[slot]`, in the cells of a grid of that coarseness. An actor that
 * blocks sight sees past its own body, and so do the sources that are attached to it. */
SL_INLINE sl_viewer sl_viewer_of(const sl_actor_state *states, uint32_t slot, const sl_grid *grid,
                                 uint32_t coarseness)
{
    const sl_actor_state *state = &states[slot];
    SL_ASSERT(state->x >= 0);
    sl_viewer viewer = {.x = state->x,
                        .y = state->y,
                        .reach = state->reach,
                        .inner_reach = state->inner_reach,
                        .eye = state->eye,
                        .facing = state->facing,
                        .cone = state->cone,
                        .flying = (state->flags & SL_FLYING) != 0};
    if (coarseness > 0) {
        viewer.x >>= coarseness;
        viewer.y >>= coarseness;
        viewer.reach = sl_coarse_reach(state->reach, coarseness);
        viewer.inner_reach = sl_coarse_reach(state->inner_reach, coarseness);
    } else if (state->flags & (SL_OPAQUE | SL_SOURCE)) {
        const sl_actor_state *body = state->parent == SL_NO_SLOT ? state : &states[state->parent];
        viewer.blocks = sl_is_blocking(body);
        viewer.body = sl_body_rect(body, grid);
    }
    return viewer;
}

/* Returns the sight viewer of an actor that has SL_HOT_FAST_VIEWER. Such an actor has no cone, so
 * its facing and inner reach have no effect. */
SL_INLINE sl_viewer sl_viewer_of_hot(const sl_actor_hot *hot)
{
    SL_ASSERT(hot->flags & SL_HOT_FAST_VIEWER);
    return (sl_viewer){.x = hot->x,
                       .y = hot->y,
                       .reach = hot->reach,
                       .inner_reach = SIGHTLINE_REACH_NONE,
                       .eye = hot->eye,
                       .cone = SL_FULL_CIRCLE,
                       .flying = (hot->flags & SL_HOT_FLYING) != 0};
}

#endif
