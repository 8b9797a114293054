/* The places of some possible targets, in fixed point, and the kernel that ranks them for an asker.
 * The distances are close enough to rule out all but the nearest few, which are then measured
 * exactly. */
#ifndef SL_QUERY_CANDIDATES_H
#define SL_QUERY_CANDIDATES_H

#include "actors/actor_columns.h"

#include <sightline/world.h>

#include <stdalign.h>

enum { SL_MAX_CANDIDATES = 256, SL_CANDIDATE_VECTOR = 8 };

/* A coordinate counts SL_UNITS_PER_CELL to a cell, from an origin within SL_MAX_UNITS. Truncating
 * the coordinates changes a distance by less than SL_DISTANCE_ERROR units. */
enum { SL_UNITS_PER_CELL = 128, SL_MAX_UNITS = 16000, SL_DISTANCE_ERROR = 5 };

/* Each candidate is a rectangle, which may be a point. The arrays are read in whole vectors, so the
 * caller fills the last vector up with copies of a candidate. */
typedef struct sl_candidates {
    alignas(SL_CACHE_LINE) sl_cell16 centres[SL_MAX_CANDIDATES];
    sl_cell16 half_sizes[SL_MAX_CANDIDATES];
    int32_t distances[SL_MAX_CANDIDATES]; /* `measure` writes these squared distances. */
    uint32_t count;
} sl_candidates;

typedef struct sl_candidate_kernels {
    /* Measures the squared distance of each candidate from a point, and returns the least. */
    int32_t (*measure)(sl_candidates *candidates, sl_cell16 point);
    /* Returns a mask of the 64 candidates from `first` on whose squared distance is at most
     * `limit`. */
    uint64_t (*within)(const sl_candidates *candidates, uint32_t first, int32_t limit);
} sl_candidate_kernels;

sl_candidate_kernels sl_candidate_kernels_for(sightline_simd simd);
sl_candidate_kernels sl_candidate_kernels_avx2(void);

#endif
