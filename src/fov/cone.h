/* The rule for a viewer's cone. It uses only integers, so every machine gives the same cells. */
#ifndef SL_FOV_CONE_H
#define SL_FOV_CONE_H

#include "base/angle.h"
#include "fov/window.h"

#include <stdlib.h>

typedef struct sl_cone {
    sightline_cell first, last; /* These vectors, 16384 long, point along the cone's two edges. */
    sightline_cell axis;        /* This vector points along the facing, or is zero if unneeded. */
    int32_t inner_reach;        /* This is at least 0, because the viewer sees its own cell. */
    bool is_reflex;             /* The cone is wider than 180 degrees. */
} sl_cone;

sl_cone sl_cone_of(const sl_fov_params *fov, const sl_viewer *viewer);

/* Returns whether the cone's axis passes through the cell at this offset from the viewer. A narrow
 * cone keeps such a cell even if the cell's centre is outside its edges. */
static inline bool sl_cone_axis_crosses(const sl_cone *cone, int32_t dx, int32_t dy)
{
    sightline_cell axis = cone->axis;
    return axis.x * dx + axis.y * dy > 0 &&
           2 * abs(axis.x * dy - axis.y * dx) < abs(axis.x) + abs(axis.y);
}

/* Returns whether the cell at this offset from the viewer is inside the cone or the inner reach. */
static inline bool sl_cone_contains(const sl_cone *cone, int32_t dx, int32_t dy)
{
    bool after_first = cone->first.x * dy - cone->first.y * dx >= 0;
    bool before_last = dx * cone->last.y - dy * cone->last.x >= 0;
    return dx * dx + dy * dy <= cone->inner_reach || sl_cone_axis_crosses(cone, dx, dy) ||
           (cone->is_reflex ? after_first || before_last : after_first && before_last);
}

/* Clears the cells of a footprint that sl_cone_contains rejects. It works a row at a time. */
void sl_clip_to_cone(const sl_fov_params *fov, const sl_viewer *viewer, const sl_window *window,
                     uint32_t *words);

#endif
