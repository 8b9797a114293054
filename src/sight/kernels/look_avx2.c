#include "sight/kernels/lanes_avx2.h"

#include "sight/kernels/hills_avx2.h"
#include "sight/kernels/kernels.h"
#include "sight/kernels/near_avx2.h"
#include "sight/kernels/pipeline.h"

void sl_look_avx2(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words)
{
    sl_write_footprint(optics, viewer, (sl_shortcuts){sl_look_near, sl_survey_hills}, scratch, words);
}
