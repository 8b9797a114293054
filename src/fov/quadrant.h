/* A quarter of a window with both of its axes, mirrored so that x and y grow away from the viewer,
 * who is at (0, 0). Its bits are in upright strips. Those out of range mean nothing. */
#ifndef SL_FOV_QUADRANT_H
#define SL_FOV_QUADRANT_H

#include <stddef.h>
#include <stdint.h>

/* A quadrant's number is the sum of these, for the ways in which it is mirrored. */
enum { SL_WESTWARD = 1, SL_NORTHWARD = 2, SL_QUADRANTS = 4 };

typedef struct sl_quadrant {
    uint32_t *opaque; /* blockers */
    uint32_t *clear;  /* cells to which the line is clear */
    size_t stride;    /* words from one strip to the next */
    int32_t columns, rows;
    const int32_t *half_widths; /* by row, the last column in range; and so also the reverse */
} sl_quadrant;

static inline size_t sl_strip_start(const sl_quadrant *quadrant, int32_t left)
{
    return (uint32_t)left / 32 * quadrant->stride;
}

/* Lines that no blocker has stopped, as slopes x / y. Both ends count, since sight grazes a corner.
 */
typedef struct sl_gap {
    float low, high;
} sl_gap;

/* A gap, and the first row and column of the tile that it comes to next. */
typedef struct sl_lead {
    sl_gap gap;
    int32_t top, left;
} sl_lead;

#endif
