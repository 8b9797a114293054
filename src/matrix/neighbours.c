/* Compiles the kernels that compare neighbours for any processor, and chooses a table. */
#include "platform/simd_scalar.h"

#include "matrix/neighbour_kernels.h"
#include "platform/cpu_features.h"

sl_neighbour_kernels sl_neighbour_kernels_for(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    if (simd == SIGHTLINE_SIMD_AVX2) {
        return sl_neighbour_kernels_avx2();
    }
#endif
    (void)simd;
    return (sl_neighbour_kernels){sl_classify_neighbours, sl_measure_neighbours};
}
