/* Compiles the footprint pipeline for AVX2, with the three kernels that only AVX2 has. */
#include "platform/simd_avx2.h"

#include "fov/kernels/compute.h"
#include "fov/kernels/pipeline.h"
#include "fov/kernels/shadow_r32_avx2.h"
#include "fov/kernels/shadow_r7_avx2.h"
#include "fov/kernels/viewshed_sectors_avx2.h"

SL_INLINE sl_extra_kernels sl_get_extra_kernels(void)
{
    return (sl_extra_kernels){
        .r7 = sl_shadowcast_r7, .r32 = sl_shadowcast_r32_avx2, .viewshed = sl_viewshed_i16};
}

void sl_fov_compute_avx2(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                         uint32_t *words)
{
    sl_write_footprint(fov, viewer, scratch, words);
}
