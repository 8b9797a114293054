#include "sight/kernels/lanes_portable.h"

#include "sight/kernels/kernels.h"
#include "sight/kernels/pipeline.h"

SL_INLINE sl_shortcuts sl_own_shortcuts(void)
{
    return (sl_shortcuts){0};
}

void sl_look_portable(const sl_optics *optics, const sl_viewer *viewer, void *scratch,
                      uint32_t *words)
{
    sl_write_footprint(optics, viewer, scratch, words);
}
