/* The scalar kernels that rank candidates, and the choice of a table. */
#include "query/candidates.h"

#include "platform/cpu_features.h"

#include <stdlib.h>

static int32_t measure(sl_candidates *candidates, sl_cell16 point)
{
    int32_t least = INT32_MAX;
    for (uint32_t i = 0, count = candidates->count; i < count; i++) {
        int32_t dx =
            sl_max_i32(abs(candidates->centres[i].x - point.x) - candidates->half_sizes[i].x, 0);
        int32_t dy =
            sl_max_i32(abs(candidates->centres[i].y - point.y) - candidates->half_sizes[i].y, 0);
        candidates->distances[i] = dx * dx + dy * dy;
        least = sl_min_i32(least, dx * dx + dy * dy);
    }
    return least;
}

static uint64_t within(const sl_candidates *candidates, uint32_t first, int32_t limit)
{
    uint64_t mask = 0;
    for (uint32_t i = sl_min_u32(candidates->count, first + 64); i-- > first;) {
        mask = 2 * mask + (candidates->distances[i] <= limit);
    }
    return mask;
}

sl_candidate_kernels sl_candidate_kernels_for(sightline_simd simd)
{
#if defined(SL_HAS_AVX2_KERNELS)
    if (simd == SIGHTLINE_SIMD_AVX2) {
        return sl_candidate_kernels_avx2();
    }
#endif
    (void)simd;
    return (sl_candidate_kernels){measure, within};
}
