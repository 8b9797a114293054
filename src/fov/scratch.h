/* The layout of the scratch buffer of sl_fov_compute, which depends on the viewer's radius. Nothing
 * in the buffer lasts from one call to the next. In order, it holds:
 *
 *   - three planes of the whole window;
 *   - the `opaque` and `clear` bitmaps of one quadrant;
 *   - the sweep's stack of active gaps, and the gaps that leave one band;
 *   - the half widths of the disc;
 *   - in the terrain model only, the arrays of the viewshed. */
#ifndef SL_FOV_SCRATCH_H
#define SL_FOV_SCRATCH_H

#include "fov/quadrant.h"
#include "fov/ray_table.h"
#include "fov/window.h"

typedef enum sl_scratch_plane_id {
    SL_PLANE_OPAQUE,
    SL_PLANE_TOO_HIGH,
    SL_PLANE_SEEN,
    SL_PLANE_COUNT
} sl_scratch_plane_id;

/* A plane has at least this many spare rows above and below the window, and spare strips on both
 * sides, so that kernels can load and store whole vectors. */
enum { SL_PLANE_MARGIN = 16 };

static inline size_t sl_scratch_plane_stride(int32_t radius)
{
    return 2 * ((size_t)radius / 8 * 8 + 8 + SL_PLANE_MARGIN);
}

static inline size_t sl_scratch_plane_words(int32_t radius)
{
    return ((size_t)radius / 32 * 2 + 5) * sl_scratch_plane_stride(radius);
}

/* Returns one of the planes. In SL_PLANE_SEEN a strip starts at the viewer's column, as in a
 * quadrant. The strips of the other two line up with the footprint's. */
static inline sl_plane sl_scratch_plane(void *scratch, int32_t radius, sl_scratch_plane_id id)
{
    size_t stride = sl_scratch_plane_stride(radius);
    uint32_t *origin_strip = (uint32_t *)scratch + id * sl_scratch_plane_words(radius) +
                             ((size_t)radius / 32 + 1) * stride;
    if (id == SL_PLANE_SEEN) {
        return (sl_plane){origin_strip + stride + stride / 2, (int32_t)stride, 0};
    }
    return (sl_plane){origin_strip + SL_PLANE_MARGIN + radius, (int32_t)stride, radius % 32};
}

static inline size_t sl_quadrant_stride(int32_t radius)
{
    return (size_t)radius / 16 * 16 + 48;
}

/* Returns the size of one bitmap of a quadrant, which includes a spare strip. */
static inline size_t sl_quadrant_words(int32_t radius)
{
    return ((size_t)radius / 32 + 2) * sl_quadrant_stride(radius);
}

static inline uint32_t *sl_scratch_quadrant(void *scratch, int32_t radius)
{
    return (uint32_t *)scratch + SL_PLANE_COUNT * sl_scratch_plane_words(radius);
}

/* Returns the capacity of each list of gaps. A blocker in range covers an angle of at least 1 /
 * (radius + 1) radians, so a quadrant has fewer than 2 * radius + 8 gaps. The result is rounded up
 * so that the two lists together keep the next array aligned. */
static inline size_t sl_max_gaps(int32_t radius)
{
    return (size_t)radius / 4 * 8 + 24;
}

static inline sl_active_gap *sl_scratch_gap_stack(void *scratch, int32_t radius)
{
    return (sl_active_gap *)(sl_scratch_quadrant(scratch, radius) + 2 * sl_quadrant_words(radius));
}

static inline sl_gap *sl_scratch_gaps(void *scratch, int32_t radius)
{
    return (sl_gap *)(sl_scratch_gap_stack(scratch, radius) + sl_max_gaps(radius));
}

static inline int32_t *sl_scratch_half_widths(void *scratch, int32_t radius)
{
    return (int32_t *)(sl_scratch_gaps(scratch, radius) + sl_max_gaps(radius));
}

/* Returns the size of everything before the arrays of the viewshed. */
static inline size_t sl_scratch_common_bytes(int32_t radius)
{
    size_t words = SL_PLANE_COUNT * sl_scratch_plane_words(radius) + 2 * sl_quadrant_words(radius) +
                   sl_quadrant_stride(radius);
    return words * sizeof(uint32_t) +
           sl_max_gaps(radius) * (sizeof(sl_active_gap) + sizeof(sl_gap));
}

enum { SL_OCTANTS = 8 };

/* The viewshed's part of the scratch starts with the kernel's own working memory. The folded
 * heights and the occlusion flags follow it. */
typedef struct sl_viewshed_layout {
    size_t stride;            /* This is the number of cells from one folded row to the next. */
    size_t heights, occluded; /* These are byte offsets from the start of this part. */
    size_t size;
} sl_viewshed_layout;

/* Returns the layout for a folded window whose last row and column is `extent`. */
static inline sl_viewshed_layout sl_viewshed_layout_for(int32_t extent)
{
    size_t columns = (size_t)extent + 2;
    size_t table_columns = columns < SL_RAY_TABLE_RADIUS + 2 ? columns : SL_RAY_TABLE_RADIUS + 2;
    sl_viewshed_layout layout = {.stride = sl_folded_stride(extent)};
    layout.heights = (columns + SL_COLUMN_GROUP) * SL_COLUMN_BYTES +
                     sl_column_start(table_columns) * SL_HEIGHT_BYTES;
    layout.occluded = layout.heights + columns * layout.stride * SL_QUADRANTS * sizeof(uint16_t);
    layout.size = layout.occluded + columns * layout.stride + 32;
    return layout;
}

#endif
