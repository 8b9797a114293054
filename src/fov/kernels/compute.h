/* sl_fov_compute for each instruction set. Each of these files picks its lanes_*.h and includes the other
 * headers of this folder, which are written once for vectors of any width. */
#ifndef SL_FOV_KERNELS_COMPUTE_H
#define SL_FOV_KERNELS_COMPUTE_H

#include "fov/fov.h"

void sl_look_portable(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                      uint32_t *words);
void sl_look_avx2(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch, uint32_t *words);
void sl_look_neon(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch, uint32_t *words);

#endif
