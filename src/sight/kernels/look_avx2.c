#include "sight/kernels/lanes_avx2.h"

#include "sight/kernels/bands_avx2.h"
#include "sight/kernels/close_avx2.h"
#include "sight/kernels/kernels.h"
#include "sight/kernels/pipeline.h"
#include "sight/kernels/sectors_avx2.h"

SL_INLINE sl_shortcuts sl_own_shortcuts(void)
{
    return (sl_shortcuts){sl_look_close, sl_look_far, sl_survey_hills};
}

void sl_look_avx2(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
    sl_write_footprint(optics, viewer, scratch, words);
}
