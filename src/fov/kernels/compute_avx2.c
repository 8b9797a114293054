#include "platform/simd_avx2.h"

#include "fov/kernels/shadow_r32_avx2.h"
#include "fov/kernels/shadow_r7_avx2.h"
#include "fov/kernels/compute.h"
#include "fov/kernels/pipeline.h"
#include "fov/kernels/viewshed_sectors_avx2.h"

SL_INLINE sl_shortcuts sl_own_shortcuts(void)
{
    return (sl_shortcuts){sl_look_close, sl_look_far, sl_survey_hills};
}

void sl_look_avx2(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
    sl_write_footprint(fov, viewer, scratch, words);
}
