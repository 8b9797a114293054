/* Cones of sight, in integers. */
#ifndef SL_FOV_CONE_H
#define SL_FOV_CONE_H

#include "base/angle.h"
#include "fov/window.h"

typedef struct sl_cone {
    sightline_cell first, last; /* the directions of its edges, 16384 long */
    int32_t inner_reach;        /* at least 0: the viewer sees its own cell */
    bool wide;                  /* more than half a circle */
} sl_cone;

sl_cone sl_cone_of(const sl_viewer *viewer);

static inline bool sl_cone_has(const sl_cone *cone, int32_t dx, int32_t dy)
{
    bool after_first = cone->first.x * dy - cone->first.y * dx >= 0;
    bool before_last = dx * cone->last.y - dy * cone->last.x >= 0;
    return dx * dx + dy * dy <= cone->inner_reach ||
           (cone->wide ? after_first || before_last : after_first && before_last);
}

/* Takes the cells outside the viewer's cone out of a footprint. */
void sl_cone_cut(const sl_viewer *viewer, const sl_window *window, uint32_t *words);

#endif
