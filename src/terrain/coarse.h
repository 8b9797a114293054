/* Downsampled grids, for senses with a coarseness above 0. A coarse cell covers 2^coarseness fine
 * cells on each side. It has the greatest of their heights, and is a wall only if all of them are
 * walls without a top. A coarse grid has no other layer, and the terrain owns it. */
#ifndef SL_TERRAIN_COARSE_H
#define SL_TERRAIN_COARSE_H

#include "terrain/layers.h"

/* Returns how many coarse cells cover a row or column of that many fine cells. */
static inline int32_t sl_coarse_side(int32_t cells, uint32_t coarseness)
{
    return ((cells - 1) >> coarseness) + 1;
}

/* Sets the size of `coarse`, and allocates its walls and its heights if `fine` has those layers. */
sightline_status sl_coarse_reserve(sl_layers *coarse, const sl_layers *fine, uint32_t coarseness,
                                   sl_memory *memory);

/* Recomputes the coarse cells that overlap a rectangle of fine cells. It allocates nothing. */
void sl_coarse_update(sl_layers *coarse, const sl_layers *fine, uint32_t coarseness,
                      sightline_rect rect);

#endif
