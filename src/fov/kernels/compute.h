/* Declares sl_fov_compute for each instruction set. Each compute_*.c includes its platform/simd_*.h
 * and then pipeline.h, so the headers of this folder are compiled once for each set. */
#ifndef SL_FOV_KERNELS_COMPUTE_H
#define SL_FOV_KERNELS_COMPUTE_H

#include "fov/fov.h"

void sl_fov_compute_scalar(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                           uint32_t *words);
void sl_fov_compute_avx2(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                         uint32_t *words);
void sl_fov_compute_neon(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                         uint32_t *words);

#endif
