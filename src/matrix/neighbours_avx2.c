/* Compiles the kernels that compare neighbours for AVX2. */
#include "platform/simd_avx2.h"

#include "matrix/neighbour_kernels.h"

sl_neighbour_kernels sl_neighbour_kernels_avx2(void)
{
    return (sl_neighbour_kernels){sl_classify_neighbours, sl_measure_neighbours};
}
