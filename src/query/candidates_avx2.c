/* Compiles the kernels that rank candidates for AVX2. */
#include "platform/simd_avx2.h"

#include "query/candidate_kernels.h"

sl_candidate_kernels sl_candidate_kernels_avx2(void)
{
    return (sl_candidate_kernels){sl_rank_candidates, sl_candidates_within};
}
