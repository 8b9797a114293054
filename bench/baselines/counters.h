/* The baselines keep their fog in a 16-bit counter for each team and cell. The grid has a
 * margin, so that no footprint needs clipping. The caller frees `cells`. */
#ifndef BENCH_BASELINES_COUNTERS_H
#define BENCH_BASELINES_COUNTERS_H

#include "cli/bench/scene.h"
#include "cli/common/random.h"

typedef struct counters {
    uint16_t *cells;
    int32_t width, height, margin;
    uint32_t teams;
    ptrdiff_t stride, team_stride;
} counters;

counters counters_create(const bench_scene *scene, int32_t margin);

static inline uint16_t *counters_at(const counters *grid, uint32_t team, int32_t x, int32_t y)
{
    return grid->cells + team * grid->team_stride + (y + grid->margin) * grid->stride + x +
           grid->margin;
}

/* A fog hash is the sum of this over the visible cells, so that any two fogs can be compared. */
static inline uint64_t fog_hash_term(uint32_t team, int32_t x, int32_t y)
{
    return random_mix((uint64_t)(team + 1) << 32 | (uint64_t)y << 16 | (uint64_t)x);
}

/* Returns the fog hash. `state` may be any struct whose first member is its counters. */
uint64_t counters_hash(const void *state);

#endif
