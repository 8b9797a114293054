/* Compiles the footprint pipeline without intrinsics, for any processor. */
#include "platform/simd_scalar.h"

#include "fov/kernels/compute.h"
#include "fov/kernels/pipeline.h"

/* This instruction set has no extra kernels, so pipeline.h runs the generic ones. */
SL_INLINE sl_extra_kernels sl_get_extra_kernels(void)
{
    return (sl_extra_kernels){0};
}

void sl_fov_compute_scalar(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                           uint32_t *words)
{
    sl_write_footprint(fov, viewer, scratch, words);
}
