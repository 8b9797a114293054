/* The exact line of the `levels` model between two free cells of a flat map. */
#ifndef BENCH_BASELINES_RAY_H
#define BENCH_BASELINES_RAY_H

#include "cli/bench/bench_terrain.h"

#include <stdlib.h>

/* Walks the cells that the line enters, and stops at the first wall. */
static inline bool ray_is_clear(const terrain_data *ground, sightline_cell from, sightline_cell to)
{
    const uint8_t *at = ground->walls + terrain_index(ground, from);
    const uint8_t *end = ground->walls + terrain_index(ground, to);
    ptrdiff_t across = to.x < from.x ? -1 : 1;
    ptrdiff_t down = to.y < from.y ? -(ptrdiff_t)ground->width : (ptrdiff_t)ground->width;
    int32_t dx = abs(to.x - from.x);
    int32_t dy = abs(to.y - from.y);
    /* Above 0 if the line leaves this cell by its side, and 0 if by its corner. */
    int32_t lead = dx - dy;
    while (at != end) {
        if (lead == 0) {
            if (at[across] && at[down]) {
                return false;
            }
            at += across + down;
            lead = 2 * (dx - dy);
        } else {
            int32_t sideways = -(int32_t)(lead > 0); /* a mask: this would not predict */
            at += down + ((across - down) & sideways);
            lead += 2 * dx - ((2 * dx + 2 * dy) & sideways);
        }
        if (*at) {
            return false;
        }
    }
    return true;
}

#endif
