/* In the terrain model, a line to high ground can pass over a low wall whose top is above the
 * viewer's eye. The shadow kernels let such a wall stop every line, so this step adds the cells
 * that they hide wrongly. A blocking actor with a top counts as a low wall. */
#ifndef SL_FOV_LOW_WALLS_H
#define SL_FOV_LOW_WALLS_H

#include "fov/quadrant.h"
#include "fov/sight_rules.h"

/* Adds those cells, and the wall faces that they light, to the footprint `words`. The footprint
 * must not yet be clipped to brush or to the cone. `opaque` holds the viewer's blockers. */
void sl_add_cells_over_low_walls(const sl_view_ctx *view, const sl_window *window, sl_plane opaque,
                                 sl_occluded occluded, uint32_t *words);

#endif
