/* This header has the exact line of sight of the `levels` model, between two free cells of a
 * flat map. */
#ifndef BENCH_BASELINES_RAY_H
#define BENCH_BASELINES_RAY_H

#include "cli/bench/bench_terrain.h"

#include <stdlib.h>

/* Walks the cells that the line enters, and stops at the first wall. */
static inline bool ray_is_clear(const terrain_data *terrain, sightline_cell from, sightline_cell to)
{
    const uint8_t *at = terrain->walls + terrain_index(terrain, from);
    const uint8_t *end = terrain->walls + terrain_index(terrain, to);
    ptrdiff_t across = to.x < from.x ? -1 : 1;
    ptrdiff_t down = to.y < from.y ? -(ptrdiff_t)terrain->width : (ptrdiff_t)terrain->width;
    int32_t dx = abs(to.x - from.x);
    int32_t dy = abs(to.y - from.y);
    /* The error is above 0 if the line leaves this cell by its left or right side, and 0 if by a
     * corner. */
    int32_t error = dx - dy;
    while (at != end) {
        if (error == 0) {
            if (at[across] && at[down]) {
                return false;
            }
            at += across + down;
            error = 2 * (dx - dy);
        } else {
            /* This is a mask, because the processor could not predict a branch here. */
            int32_t sideways = -(int32_t)(error > 0);
            at += down + ((across - down) & sideways);
            error += 2 * dx - ((2 * dx + 2 * dy) & sideways);
        }
        if (*at) {
            return false;
        }
    }
    return true;
}

#endif
