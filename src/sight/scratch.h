/* How one look divides its scratch. Nothing in it lasts from one look to the next. */
#ifndef SL_SIGHT_SCRATCH_H
#define SL_SIGHT_SCRATCH_H

#include "sight/quadrant.h"
#include "sight/sweep.h"
#include "sight/window.h"

typedef enum sl_sheet { SL_SHEET_OPAQUE, SL_SHEET_HIGH, SL_SHEET_SEEN, SL_SHEET_COUNT } sl_sheet;

/* A sheet is a plane for the whole window, with room around it for whole vectors and words. */
enum { SL_SHEET_MARGIN = 16 };

static inline size_t sl_sheet_stride(int32_t radius)
{
    return 2 * ((size_t)radius / 8 * 8 + 8 + SL_SHEET_MARGIN);
}

static inline size_t sl_sheet_words(int32_t radius)
{
    return ((size_t)radius / 32 * 2 + 5) * sl_sheet_stride(radius);
}

/* The strips of SL_SHEET_SEEN start at the viewer; the others line up with the footprint's. */
static inline sl_plane sl_scratch_sheet(void *scratch, int32_t radius, sl_sheet sheet)
{
    size_t stride = sl_sheet_stride(radius);
    uint32_t *middle =
        (uint32_t *)scratch + sheet * sl_sheet_words(radius) + ((size_t)radius / 32 + 1) * stride;
    if (sheet == SL_SHEET_SEEN) {
        return (sl_plane){middle + stride + stride / 2, (int32_t)stride, 0};
    }
    return (sl_plane){middle + SL_SHEET_MARGIN + radius, (int32_t)stride, radius % 32};
}

static inline size_t sl_quadrant_stride(int32_t radius)
{
    return (size_t)radius / 16 * 16 + 48;
}

/* With a spare strip. */
static inline size_t sl_quadrant_words(int32_t radius)
{
    return ((size_t)radius / 32 + 2) * sl_quadrant_stride(radius);
}

static inline uint32_t *sl_scratch_quadrant(void *scratch, int32_t radius)
{
    return (uint32_t *)scratch + SL_SHEET_COUNT * sl_sheet_words(radius);
}

static inline sl_gap *sl_scratch_gaps(void *scratch, int32_t radius)
{
    return (sl_gap *)(sl_scratch_quadrant(scratch, radius) + 2 * sl_quadrant_words(radius));
}

/* What every model needs, in bytes; the part for the ground follows it. */
static inline size_t sl_scratch_common_size(int32_t radius)
{
    return (SL_SHEET_COUNT * sl_sheet_words(radius) + 2 * sl_quadrant_words(radius)) *
               sizeof(uint32_t) +
           sl_sweep_gaps(radius) * sizeof(sl_gap);
}

/* The ground is tested in sectors of an octant, each at most SL_SECTOR_CELLS wide. */
enum { SL_OCTANTS = 8, SL_SECTOR_CELLS = 24 };

/* Counts of entries that hold one word for each octant. */
typedef struct sl_ground_sizes {
    size_t sunk, offsets, ridges, segments;
} sl_ground_sizes;

static inline sl_ground_sizes sl_ground_sizes_for(int32_t radius)
{
    size_t columns = (size_t)radius + 2;
    return (sl_ground_sizes){((size_t)radius / 32 + 1) * columns, columns, 2 * columns,
                             2 * columns * (SL_SECTOR_CELLS + 2)};
}

static inline size_t sl_scratch_ground_size(int32_t radius)
{
    sl_ground_sizes sizes = sl_ground_sizes_for(radius);
    return (sizes.sunk + sizes.offsets + sizes.ridges + sizes.segments) * SL_OCTANTS *
           sizeof(uint32_t);
}

#endif
