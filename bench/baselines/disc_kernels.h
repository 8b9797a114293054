/* These kernels add a disc to the counters. They are compiled twice: for the base instruction
 * set, and for AVX2. */
#ifndef BENCH_BASELINES_DISC_KERNELS_H
#define BENCH_BASELINES_DISC_KERNELS_H

#include <stddef.h>
#include <stdint.h>

enum { DISC_VECTOR_WIDTH = 16 };

typedef struct disc {
    int32_t radius;
    ptrdiff_t stride;     /* This is the row stride of the counters. */
    int32_t *half_widths; /* There is one half width for each row, from the top. */
} disc;

/* A kernel adds `step` to each counter of the disc. The step is 1 to add, or 65535 to remove. */
typedef void disc_kernel(const disc *shape, uint16_t *centre, uint16_t step);

disc_kernel disc_by_loops_avx2, disc_by_hand_avx2;

static inline void disc_by_loops(const disc *shape, uint16_t *centre, uint16_t step)
{
    for (int32_t y = -shape->radius; y <= shape->radius; y++) {
        ptrdiff_t half = shape->half_widths[y + shape->radius];
        uint16_t *row = centre + y * shape->stride - half;
#pragma omp simd
        for (ptrdiff_t x = 0; x < 2 * half + 1; x++) {
            row[x] += step;
        }
    }
}

/* This kernel writes only whole vectors. The last of a row is masked, and touches up to 15
 * counters beyond the disc. */
static inline void disc_by_hand(const disc *shape, uint16_t *centre, uint16_t step)
{
    typedef int16_t mask __attribute__((vector_size(2 * DISC_VECTOR_WIDTH)));
    typedef uint16_t vector
        __attribute__((vector_size(2 * DISC_VECTOR_WIDTH), aligned(2), may_alias));
    const mask indices = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const disc local = *shape;
    for (int32_t y = -local.radius; y <= local.radius; y++) {
        int32_t half = local.half_widths[y + local.radius];
        vector *row = (vector *)(centre + y * local.stride - half);
        int32_t left = 2 * half + 1;
        for (; left > DISC_VECTOR_WIDTH; left -= DISC_VECTOR_WIDTH) {
            *row++ += step;
        }
        *row += (vector)(indices < (int16_t)left) & step;
    }
}

#endif
