#include "platform/simd_scalar.h"

#include "fov/kernels/compute.h"
#include "fov/kernels/pipeline.h"

SL_INLINE sl_shortcuts sl_own_shortcuts(void)
{
    return (sl_shortcuts){0};
}

void sl_look_portable(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                      uint32_t *words)
{
    sl_write_footprint(fov, viewer, scratch, words);
}
