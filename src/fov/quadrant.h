/* The coordinate frame in which shadows are cast. A quadrant is a quarter of the window, including
 * both of its axes. It is mirrored so that the viewer is at (0, 0), and the column x and the row y
 * grow away from the viewer. One algorithm then serves all four quadrants.
 *
 * To fold a window is to mirror it into quadrants, and to unfold is the reverse. A quadrant borrows
 * its arrays from the scratch. */
#ifndef SL_FOV_QUADRANT_H
#define SL_FOV_QUADRANT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* A quadrant's index is the sum of its flags: 0 is south-east, 1 south-west, 2 north-east and 3
 * north-west. */
enum { SL_WESTWARD = 1, SL_NORTHWARD = 2, SL_QUADRANTS = 4 };

/* Both bitmaps are stored in vertical strips. Their bits out of range are unspecified. */
typedef struct sl_quadrant {
    uint32_t *opaque; /* The input has a bit for each blocker. */
    uint32_t *clear;  /* The output has a bit for each cell to which the line is clear. */
    size_t stride;    /* This is the number of words from one strip to the next. */
    int32_t columns, rows;
    /* Entry y is the last column in range in row y. By symmetry, entry x is the last row in range
     * in column x. */
    const int32_t *half_widths;
} sl_quadrant;

/* Returns the index of the first word of the strip that holds column `left`. */
static inline size_t sl_strip_start(const sl_quadrant *quadrant, int32_t left)
{
    return (uint32_t)left / 32 * quadrant->stride;
}

/* The result of a viewshed has a byte for each folded cell, row by row. Bit q is set if the ground
 * hides the cell in quadrant q, and the high four bits are unspecified. */
typedef struct sl_occluded {
    uint8_t *cells; /* NULL means that the ground hides nothing. */
    size_t stride;
} sl_occluded;

/* Returns whether the ground hides the cell at this offset from the viewer. The offset must lie in
 * the viewshed's window, and the answer is unspecified if it is out of range. */
static inline bool sl_is_occluded(sl_occluded occluded, int32_t dx, int32_t dy)
{
    uint32_t quadrant = (dx < 0 ? SL_WESTWARD : 0U) | (dy < 0 ? SL_NORTHWARD : 0U);
    return occluded.cells &&
           (occluded.cells[(size_t)abs(dy) * occluded.stride + (size_t)abs(dx)] >> quadrant & 1);
}

/* A gap is an interval of slopes x / y that no blocker has stopped so far. It includes both of its
 * ends, because a line may graze a corner. Only kernels/shadow_sweep.h uses gaps. */
typedef struct sl_gap {
    float low, high;
} sl_gap;

/* An active gap waits to cross the band that starts at row `top` and column `left`. */
typedef struct sl_active_gap {
    sl_gap gap;
    int32_t top, left;
} sl_active_gap;

#endif
