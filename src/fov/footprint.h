/* The cells that one viewer sees, as bits.
 *
 * The window is the square of 2 * radius + 1 cells around the viewer. It is cut into upright
 * strips 32 cells wide, and a strip is one word for each row, top to bottom: eight rows are one
 * vector. Bits outside the grid or the window are 0. */
#ifndef SL_FOV_FOOTPRINT_H
#define SL_FOV_FOOTPRINT_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sl_footprint {
    uint32_t *words;
    int16_t x, y;  /* the viewer's cell */
    uint16_t side; /* 2 * radius + 1, or 0 if nothing is seen */
    /* For the owner. */
    uint16_t team_sense; /* whose counters hold it */
    int32_t disc;        /* one more than the reach, if it is known to be the whole disc; else 0 */
    uint32_t room;       /* the bytes of the buffer of `words` */
} sl_footprint;

/* The largest whole radius within a reach, which must not be negative. */
static inline int32_t sl_reach_radius(int32_t reach)
{
    return (int32_t)sqrt((double)reach);
}

static inline uint32_t sl_footprint_strips(uint32_t side)
{
    return (side + 31) / 32;
}

static inline size_t sl_footprint_words(uint32_t side)
{
    return (size_t)sl_footprint_strips(side) * side;
}

static inline bool sl_footprint_has(const sl_footprint *footprint, int32_t x, int32_t y)
{
    uint32_t side = footprint->side;
    uint32_t column = (uint32_t)(x - footprint->x) + side / 2;
    uint32_t row = (uint32_t)(y - footprint->y) + side / 2;
    return column < side && row < side &&
           (footprint->words[column / 32 * side + row] >> (column % 32) & 1) != 0;
}

#endif
