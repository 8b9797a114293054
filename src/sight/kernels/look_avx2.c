#include "sight/kernels/lanes_avx2.h"

#include "sight/kernels/kernels.h"
#include "sight/kernels/near_avx2.h"
#include "sight/kernels/pipeline.h"

void sl_look_avx2(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
    sl_write_footprint(optics, viewer, sl_look_near, scratch, words);
}
