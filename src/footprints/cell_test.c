/* The scalar kernel that tests cells against a footprint, and the choice of a kernel. */
#include "footprints/cell_test.h"

#include "platform/cpu_features.h"
#include "platform/intrinsics.h"

static uint64_t test_cells(const sl_footprint *footprint, const sl_cell16 *cells, uint64_t wanted)
{
    uint64_t found = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        uint32_t i = sl_lowest_bit(wanted);
        found |= (uint64_t)sl_footprint_has(footprint, cells[i].x, cells[i].y) << i;
    }
    return found;
}

sl_cell_test_kernel *sl_cell_test_kernel_for(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    if (simd == SIGHTLINE_SIMD_AVX2) {
        return sl_cell_test_avx2;
    }
#endif
    (void)simd;
    return test_cells;
}
