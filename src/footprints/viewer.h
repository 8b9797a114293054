/* Converts an actor or source into the sl_viewer that src/fov takes. */
#ifndef SL_FOOTPRINTS_VIEWER_H
#define SL_FOOTPRINTS_VIEWER_H

#include "actors/actor_columns.h"
#include "fov/fov.h"
#include "platform/assert.h"

/* Converts a reach to the cells of a coarser grid. A reach is a squared radius, so it shifts twice
 * as far as a coordinate. A negative reach means no sight, and stays as it is. */
static inline int32_t sl_coarse_reach(int32_t reach, uint32_t coarseness)
{
    return reach < 0 ? reach : reach >> (2 * coarseness);
}

static inline sightline_rect sl_rect_coarsened(sightline_rect rect, uint32_t coarseness)
{
    return (sightline_rect){rect.x0 >> coarseness, rect.y0 >> coarseness, rect.x1 >> coarseness,
                            rect.y1 >> coarseness};
}

/* Returns the slot's viewer, in the cells of a grid of that coarseness. An actor that blocks sight
 * sees past its own body, and so do the sources that are attached to it. For an ordinary actor,
 * this reads only the hot fields and the cell. */
SL_INLINE sl_viewer sl_viewer_of(const sl_actor_columns *frame, uint32_t slot, const sl_grid *grid,
                                 uint32_t coarseness)
{
    const sl_hot_fields *hot = &frame->hot[slot];
    const sl_cold_fields *cold = &frame->cold[slot];
    SL_ASSERT(frame->cell[slot].x >= 0);
    sl_viewer viewer = {.x = frame->cell[slot].x >> coarseness,
                        .y = frame->cell[slot].y >> coarseness,
                        .reach = sl_coarse_reach(hot->reach, coarseness),
                        .inner_reach = SIGHTLINE_REACH_NONE,
                        .eye = hot->eye,
                        .cone = SL_FULL_CIRCLE,
                        .flying = (hot->flags & SL_FLYING) != 0};
    if (SL_UNLIKELY(hot->flags & SL_HAS_CONE)) {
        viewer.inner_reach = sl_coarse_reach(cold->inner_reach, coarseness);
        viewer.facing = cold->facing;
        viewer.cone = cold->cone;
    }
    if (SL_UNLIKELY(hot->flags & (SL_OPAQUE | SL_SOURCE)) && coarseness == 0) {
        uint32_t parent = frame->identity[slot].parent;
        sl_actor_state body = sl_actor_at(frame, parent == SL_NO_SLOT ? slot : parent);
        viewer.blocks = sl_is_blocking(&body);
        viewer.block_top = body.block_top;
        viewer.body = sl_body_rect(&body, grid);
    }
    return viewer;
}

/* Returns whether the viewer sees any of these cells, by casting a ray to each. */
static inline bool sl_viewer_sees_any(const sl_fov_params *fov, const sl_viewer *viewer,
                                      sightline_rect cells)
{
    for (int32_t y = cells.y0; y <= cells.y1; y++) {
        for (int32_t x = cells.x0; x <= cells.x1; x++) {
            if (sl_fov_sees_cell(fov, viewer, x, y)) {
                return true;
            }
        }
    }
    return false;
}

#endif
