/* The input and output of the viewshed kernels. The heights around a viewer are folded into the
 * frame of quadrant.h, and the four quadrants are interleaved, so one load reads the cell (x, y) of
 * all four. All the arrays lie in the scratch. */
#ifndef SL_FOV_KERNELS_FOLDED_HEIGHTS_H
#define SL_FOV_KERNELS_FOLDED_HEIGHTS_H

#include "fov/scratch.h"
#include "fov/sight_rules.h"
#include "platform/simd.h"

typedef struct sl_folded_heights {
    uint16_t *heights; /* Each cell has four heights. The stride in cells is that of `occluded`. */
    sl_occluded occluded; /* The kernel fills in the cells that are in range. */
    char *workspace;      /* The kernel may use the memory from here up to `heights`. */
    int32_t eye_level, target_height, reach;
    int32_t extent;       /* This is the last folded row and column; see sl_folded_extent. */
    int32_t minor_extent; /* This is the lesser of the window's extents along x and along y. */
} sl_folded_heights;

/* Copies the heights, 8 columns at a time. A cell outside the grid gets an arbitrary height, on
 * which only cells outside the grid depend. The kernels may also read the row and the column just
 * past `extent`, and no result depends on those either. */
SL_INLINE void sl_copy_folded_rows(const sl_view_ctx *view, sl_window window,
                                   sl_folded_heights folded)
{
    const sl_layers *layers = view->layers;
    const uint16_t *origin =
        layers->values[SL_VALUES_HEIGHT] + sl_value_index(layers, view->viewer->x, view->viewer->y);
    ptrdiff_t width = layers->width;
    size_t row_values = folded.occluded.stride * SL_QUADRANTS;
    int32_t unclamped_rows = sl_min_i32(window.north, window.south) + 1;
    for (int32_t x = 0; x <= folded.extent; x += 8) {
        const uint16_t *east = origin + sl_min_i32(x, window.east);
        const uint16_t *west = origin - sl_min_i32(x, window.west);
        uint16_t *groups = folded.heights + (size_t)x * SL_QUADRANTS;
        for (ptrdiff_t south = 0, north = 0; south < unclamped_rows * width;
             south += width, north -= width, groups += row_values) {
            const uint16_t *rows[] = {east + south, west + south, east + north, west + north};
            sl_interleave_mirrored(rows, groups);
        }
        for (int32_t y = unclamped_rows; y <= folded.extent; y++, groups += row_values) {
            ptrdiff_t south = sl_min_i32(y, window.south) * width;
            ptrdiff_t north = sl_min_i32(y, window.north) * -width;
            const uint16_t *rows[] = {east + south, west + south, east + north, west + north};
            sl_interleave_mirrored(rows, groups);
        }
    }
}

SL_INLINE sl_folded_heights sl_fold_heights(const sl_view_ctx *view, const sl_window *window,
                                            void *scratch)
{
    SL_ASSERT(view->layers->values[SL_VALUES_HEIGHT] != NULL);
    int32_t x_extent = sl_max_i32(window->west, window->east);
    int32_t y_extent = sl_max_i32(window->north, window->south);
    int32_t extent = sl_folded_extent(window->radius, sl_max_i32(x_extent, y_extent));
    sl_viewshed_layout layout = sl_viewshed_layout_for(extent);
    char *workspace = (char *)scratch + sl_scratch_common_bytes(window->radius);
    sl_folded_heights folded = {
        .heights = (uint16_t *)(workspace + layout.heights),
        .occluded = {(uint8_t *)workspace + layout.occluded, layout.stride},
        .workspace = workspace,
        .eye_level = view->eye_level,
        .target_height = view->target_height,
        .reach = window->reach,
        .extent = extent,
        .minor_extent = sl_min_i32(x_extent, y_extent),
    };
    /* The ground never hides the viewer's own cell. */
    folded.occluded.cells[0] = 0;
    sl_copy_folded_rows(view, *window, folded);
    return folded;
}

#endif
