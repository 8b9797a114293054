/* Tells why one cell is, or is not, in a viewer's footprint. sight_rules.c implements this, as the
 * plain statement of the rules to which tests hold the ray and the kernels. */
#ifndef SL_FOV_EXPLAIN_H
#define SL_FOV_EXPLAIN_H

#include "fov/fov.h"

/* Returns SIGHTLINE_OBSTACLE_NONE exactly if sl_fov_sees_cell is true. Otherwise it returns the
 * first rule that hides the cell, from SIGHTLINE_OBSTACLE_RANGE on. The result's cell is the one
 * that stops the line, or else the target.
 *
 * All cells are those of the sense's own grid, and (x, y) must lie inside it. A coarse grid must
 * have been built, unless the viewer flies or the model is the range model. */
sightline_line sl_fov_explain(const sl_fov_params *fov, const sl_viewer *viewer, int32_t x,
                              int32_t y);

#endif
