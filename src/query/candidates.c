/* Compiles the kernels that rank candidates for any processor, and chooses a table. */
#include "platform/simd_scalar.h"

#include "platform/cpu_features.h"
#include "query/candidate_kernels.h"

sl_candidate_kernels sl_candidate_kernels_for(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    if (simd == SIGHTLINE_SIMD_AVX2) {
        return sl_candidate_kernels_avx2();
    }
#endif
    (void)simd;
    return (sl_candidate_kernels){sl_rank_candidates, sl_candidates_within};
}
