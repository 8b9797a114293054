/* sl_look for each instruction set. Each of these files picks its lanes_*.h and includes the other
 * headers of this folder, which are written once for vectors of any width. */
#ifndef SL_SIGHT_KERNELS_KERNELS_H
#define SL_SIGHT_KERNELS_KERNELS_H

#include "sight/look.h"

void sl_look_portable(const sl_optics *optics, const sl_viewer *viewer, void *scratch,
                      uint32_t *words);
void sl_look_avx2(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words);
void sl_look_neon(const sl_optics *optics, const sl_viewer *viewer, void *scratch, uint32_t *words);

#endif
