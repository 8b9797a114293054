/* The places of some possible targets, and the kernels that rank them. Coordinates are floats that
 * count cells from an origin nearby. Their distances are close enough to rule out all but the
 * nearest few, which are then measured exactly. */
#ifndef SL_QUERY_CANDIDATES_H
#define SL_QUERY_CANDIDATES_H

#include "platform/compiler.h"

#include <sightline/world.h>

#include <stdalign.h>

/* The kernels read and write every array in whole vectors of up to SL_CANDIDATE_VECTOR entries. */
enum { SL_MAX_CANDIDATES = 256, SL_MAX_GROUP = 64, SL_CANDIDATE_VECTOR = 8 };

/* No coordinate is farther than this from the origin. */
enum { SL_MAX_COORDINATE = 128 };

/* Adds the kernels' rounding error to a squared distance, which is exact or comes from a kernel.
 * For a candidate that is truly no farther, no kernel gives more than the result. A coordinate is
 * off by up to 2^-17, and a ranking replaces the last 8 bits of a squared distance. */
static inline float sl_with_rounding_error(float squared)
{
    return squared * (1 + 0x1p-13F) + 0x1p-10F;
}

/* Each candidate is a point or, with `have_sizes`, a rectangle around that point. */
typedef struct sl_candidates {
    alignas(SL_CACHE_LINE) float x[SL_MAX_CANDIDATES];
    float y[SL_MAX_CANDIDATES];
    float half_width[SL_MAX_CANDIDATES], half_height[SL_MAX_CANDIDATES];
    /* `within` leaves its squared distances here, as bits, which sort as the floats do. */
    uint32_t distance_bits[SL_MAX_CANDIDATES];
    uint32_t count;
    bool have_sizes;
} sl_candidates;

/* This holds the places of some askers, and what ranking the candidates gave for each. */
typedef struct sl_ranking {
    alignas(SL_CACHE_LINE) float x[SL_MAX_GROUP + SL_CANDIDATE_VECTOR];
    float y[SL_MAX_GROUP + SL_CANDIDATE_VECTOR];
    /* These are the least two squared distances. A missing one is FLT_MAX. */
    float least[SL_MAX_GROUP], second[SL_MAX_GROUP];
    uint32_t nearest[SL_MAX_GROUP]; /* This is the candidate that has the least. */
    uint32_t count;
} sl_ranking;

typedef struct sl_candidate_kernels {
    /* Fills in `least`, `second` and `nearest` for each asker of the ranking. */
    void (*rank)(const sl_candidates *candidates, sl_ranking *ranking);
    /* Returns a mask of the 64 candidates from `first` on whose squared distance from (x, y) is at
     * most `limit`. */
    uint64_t (*within)(sl_candidates *candidates, uint32_t first, float x, float y, float limit);
} sl_candidate_kernels;

sl_candidate_kernels sl_candidate_kernels_for(sightline_simd simd);
sl_candidate_kernels sl_candidate_kernels_avx2(void);

#endif
