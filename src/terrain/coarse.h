/* Grids whose cells are 2^coarseness cells wide. They have only heights and unlimited walls. */
#ifndef SL_TERRAIN_COARSE_H
#define SL_TERRAIN_COARSE_H

#include "terrain/layers.h"

/* The cells of a coarse grid along a side of `cells` fine ones. */
static inline int32_t sl_coarse_side(int32_t cells, uint32_t coarseness)
{
    return ((cells - 1) >> coarseness) + 1;
}

/* Gives `coarse` its size, and a layer for each that `fine` has by now. */
sightline_status sl_coarse_reserve(sl_layers *coarse, const sl_layers *fine, uint32_t coarseness,
                                   sl_memory *memory);

/* Recomputes the coarse cells that meet a rectangle of fine ones. */
void sl_coarse_update(sl_layers *coarse, const sl_layers *fine, uint32_t coarseness,
                      sightline_rect rect);

#endif
