/* This file compiles the disc kernels for AVX2. */
#include "baselines/disc_kernels.h"

void disc_by_loops_avx2(const disc *shape, uint16_t *centre, uint16_t step)
{
    disc_by_loops(shape, centre, step);
}

void disc_by_hand_avx2(const disc *shape, uint16_t *centre, uint16_t step)
{
    disc_by_hand(shape, centre, step);
}
