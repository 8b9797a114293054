/* Derives a state's flags, and converts radii to reaches. */
#include "actors/actor_state.h"

#include "base/real.h"
#include "base/status.h"

void sl_state_derive_flags(sl_actor_state *state, const sl_kinds_found *found)
{
    bool stealthy = (state->flags & SL_STEALTH) != 0;
    bool in_plain_sight = (state->kinds & found->by_sight) != 0;
    /* The shadow of an actor that plain sight cannot see would give it away. */
    bool opaque = (state->flags & SL_BLOCKS) != 0 && in_plain_sight && !stealthy;
    uint32_t by_rays = stealthy ? found->with_sight_if_stealthy : found->with_sight;
    bool ray_target = (state->kinds & by_rays) != 0 && sl_is_actor(state);
    state->flags =
        (uint16_t)((state->flags & (SL_OPAQUE - 1)) | (opaque ? SL_OPAQUE : 0) |
                   (state->cone < SL_FULL_CIRCLE ? SL_HAS_CONE : 0) |
                   (state->hide_delay > 0 ? SL_HAS_HIDE_DELAY : 0) |
                   (in_plain_sight ? 0 : SL_SIGHT_MISSES) | (ray_target ? SL_RAY_TARGET : 0));
}

sightline_status sl_grid_reach(const sl_grid *grid, const char *name, double radius, int32_t *reach)
{
    if (!sl_is_finite(radius) || radius < 0) {
        return SL_FAIL(SIGHTLINE_ERROR_ARGUMENT, "%s is negative or not finite", name);
    }
    double cells = radius / grid->cell_size;
    double square = cells * cells;
    /* The margin lets a rounded radius, such as 1.414, reach the cell that was meant. */
    square += 0.001;
    if (square >= SL_MAX_REACH + 1) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT, "%s is %g cells, and the limit is %d", name, cells,
                       SIGHTLINE_MAX_RADIUS);
    }
    *reach = radius > 0 ? (int32_t)square : SIGHTLINE_REACH_NONE;
    return SIGHTLINE_OK;
}
