/* How one look divides its scratch. Nothing in it lasts from one look to the next. */
#ifndef SL_FOV_SCRATCH_H
#define SL_FOV_SCRATCH_H

#include "fov/quadrant.h"
#include "fov/ray_table.h"
#include "fov/window.h"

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

/* A blocker in range fills an angle of at least 1 / (radius + 1), so a quarter turn has under
 * 2 * radius + 8 gaps. Room for this many is whole cache lines. */
static inline size_t sl_sweep_gaps(int32_t radius)
{
    return (size_t)radius / 4 * 8 + 24;
}

static inline sl_lead *sl_scratch_leads(void *scratch, int32_t radius)
{
    return (sl_lead *)(sl_scratch_quadrant(scratch, radius) + 2 * sl_quadrant_words(radius));
}

static inline sl_gap *sl_scratch_gaps(void *scratch, int32_t radius)
{
    return (sl_gap *)(sl_scratch_leads(scratch, radius) + sl_sweep_gaps(radius));
}

static inline int32_t *sl_scratch_half_widths(void *scratch, int32_t radius)
{
    return (int32_t *)(sl_scratch_gaps(scratch, radius) + sl_sweep_gaps(radius));
}

/* What every model needs, in bytes; the part for the ground follows it. */
static inline size_t sl_scratch_common_size(int32_t radius)
{
    size_t words = SL_SHEET_COUNT * sl_sheet_words(radius) + 2 * sl_quadrant_words(radius) +
                   sl_quadrant_stride(radius);
    return words * sizeof(uint32_t) + sl_sweep_gaps(radius) * (sizeof(sl_lead) + sizeof(sl_gap));
}

enum { SL_OCTANTS = 8 };

/* The part for the ground, for a window that goes at most `extent` cells any way within the grid.
 * `stride` is in cells, and the rest in bytes from its start. What comes before the
 * heights is for a kernel's own use. */
typedef struct sl_ground_layout {
    size_t stride;
    size_t heights, sunk, size;
} sl_ground_layout;

static inline sl_ground_layout sl_ground_layout_for(int32_t extent)
{
    size_t columns = (size_t)extent + 2;
    size_t toured = columns < SL_TOUR_RADIUS + 2 ? columns : SL_TOUR_RADIUS + 2;
    sl_ground_layout layout = {.stride = sl_relief_stride(extent)};
    layout.heights =
        (columns + SL_COLUMN_TURN) * SL_COLUMN_BYTES + sl_column_start(toured) * SL_HEIGHT_BYTES;
    layout.sunk = layout.heights + columns * layout.stride * SL_QUADRANTS * sizeof(uint16_t);
    layout.size = layout.sunk + columns * layout.stride + 32;
    return layout;
}

#endif
