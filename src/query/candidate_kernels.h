/* The kernels of candidates.h, in portable vectors. Each file that includes this header first
 * chooses an instruction set. */
#ifndef SL_QUERY_CANDIDATE_KERNELS_H
#define SL_QUERY_CANDIDATE_KERNELS_H

#include "base/bitset.h"
#include "platform/simd.h"
#include "query/candidates.h"

#include <float.h>

SL_INLINE sl_vec_f32 sl_load_floats(const float *values)
{
    return (sl_vec_f32)sl_vec_load(values);
}

SL_INLINE sl_vec_f32 sl_repeat_float(float value)
{
    return value - (sl_vec_f32){0};
}

/* Returns the distances, along one axis, from the edges of rectangles. */
SL_INLINE sl_vec_f32 sl_gaps(sl_vec_f32 offsets, sl_vec_f32 half_sizes)
{
    return sl_vec_max_f32((sl_vec_f32)((sl_vec_i32)offsets & INT32_MAX) - half_sizes,
                          (sl_vec_f32){0});
}

/* Each element is an asker, so the loop has no branch and needs no reduction. Floats that are not
 * negative compare as their bits do, and the last bits carry the candidate's index. */
SL_INLINE void sl_rank_vector(const sl_candidates *candidates, bool have_sizes, sl_ranking *ranking,
                              size_t first)
{
    const sl_vec_f32 x = sl_load_floats(&ranking->x[first]);
    const sl_vec_f32 y = sl_load_floats(&ranking->y[first]);
    sl_vec_i32 least = (sl_vec_i32)sl_repeat_float(FLT_MAX);
    sl_vec_i32 second = least;
    sl_vec_i32 index = {0};
    for (size_t i = 0, count = candidates->count; i < count; i++, index += 1) {
        sl_vec_f32 dx = x - candidates->x[i];
        sl_vec_f32 dy = y - candidates->y[i];
        if (have_sizes) {
            dx = sl_gaps(dx, sl_repeat_float(candidates->half_width[i]));
            dy = sl_gaps(dy, sl_repeat_float(candidates->half_height[i]));
        }
        sl_vec_i32 key = ((sl_vec_i32)(dx * dx + dy * dy) & -SL_MAX_CANDIDATES) | index;
        second = sl_vec_min(second, sl_vec_max(least, key));
        least = sl_vec_min(least, key);
    }
    sl_vec_store(&ranking->nearest[first], (sl_vec_u32)least % SL_MAX_CANDIDATES);
    memcpy(&ranking->least[first], &least, sizeof least);
    memcpy(&ranking->second[first], &second, sizeof second);
}

static void sl_rank_candidates(const sl_candidates *candidates, sl_ranking *ranking)
{
    for (size_t first = 0; first < ranking->count; first += SL_VEC_LENGTH) {
        if (candidates->have_sizes) {
            sl_rank_vector(candidates, true, ranking, first);
        } else {
            sl_rank_vector(candidates, false, ranking, first);
        }
    }
}

static uint64_t sl_candidates_within(sl_candidates *candidates, uint32_t first, float x, float y,
                                     float limit)
{
    uint32_t count = sl_min_u32(candidates->count - first, 64);
    uint64_t within = 0;
    for (uint32_t i = 0; i < count; i += SL_VEC_LENGTH) {
        sl_vec_f32 dx = sl_load_floats(&candidates->x[first + i]) - x;
        sl_vec_f32 dy = sl_load_floats(&candidates->y[first + i]) - y;
        if (candidates->have_sizes) {
            dx = sl_gaps(dx, sl_load_floats(&candidates->half_width[first + i]));
            dy = sl_gaps(dy, sl_load_floats(&candidates->half_height[first + i]));
        }
        sl_vec_f32 distances = dx * dx + dy * dy;
        sl_vec_store(&candidates->distance_bits[first + i], (sl_vec_u32)distances);
        within |= (uint64_t)sl_vec_mask(distances <= limit) << i;
    }
    return within & sl_low_bits(count);
}

#endif
