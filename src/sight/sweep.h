/* Shadows at any radius, without tables. */
#ifndef SL_SIGHT_SWEEP_H
#define SL_SIGHT_SWEEP_H

#include "sight/quadrant.h"

/* The rays that no blocker has stopped, as slopes x / y with 32 bits of fraction. Both ends count,
 * since sight grazes a corner. */
typedef struct sl_gap {
    int64_t low, high;
} sl_gap;

/* The gaps that a sweep needs room for. A blocker in range fills an angle of at least
 * 1 / (radius + 1), so a quarter turn has under 2 * radius + 8 gaps; two rows' lists are held. */
static inline size_t sl_sweep_gaps(int32_t radius)
{
    return 4 * (size_t)radius + 16;
}

/* Fills `clear` from `opaque`. */
void sl_sweep(sl_quadrant quadrant, sl_gap *gaps, size_t gap_count);

#endif
