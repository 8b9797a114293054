/* The kernel that tests many cells against one footprint. */
#ifndef SL_FOOTPRINTS_CELL_TEST_H
#define SL_FOOTPRINTS_CELL_TEST_H

#include "actors/actor_columns.h"
#include "fov/footprint.h"

#include <sightline/world.h>

/* Returns a mask of those `wanted` cells that the footprint has. Bit i stands for cells[i], and the
 * array may be read up to a multiple of 8 cells. */
typedef uint64_t sl_cell_test_kernel(const sl_footprint *footprint, const sl_cell16 *cells,
                                     uint64_t wanted);

sl_cell_test_kernel *sl_cell_test_kernel_for(sightline_simd simd);
sl_cell_test_kernel sl_cell_test_avx2;

#endif
