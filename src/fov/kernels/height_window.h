/* The ground around one viewer, folded so that one place holds a cell of each quadrant. */
#ifndef SL_FOV_KERNELS_HEIGHT_WINDOW_H
#define SL_FOV_KERNELS_HEIGHT_WINDOW_H

#include "fov/viewpoint.h"
#include "platform/simd.h"
#include "fov/scratch.h"

/* A byte for each cell of a quadrant, row by row. Bit i is set if it is hidden in quadrant i. */
typedef struct sl_sunk {
    uint8_t *cells;
    size_t stride;
} sl_sunk;

typedef struct sl_relief {
    uint16_t *heights; /* laid out as `sunk`, with a value for each quadrant */
    sl_sunk sunk;      /* for a kernel to fill, within range */
    char *room;        /* for the kernel's own use */
    int32_t eye_level, target_height, reach;
    int32_t extent;  /* at least as far as the window goes any way within the grid */
    int32_t breadth; /* how far it goes along the axis on which it goes less far */
} sl_relief;

/* Off the grid the values mean nothing, and only cells off the grid depend on them. The same goes
 * for the row and the column just past `extent`, which may be read. */
SL_INLINE void sl_fold_heights(const sl_gaze *gaze, sl_window window, sl_relief relief)
{
    const sl_layers *layers = gaze->layers;
    const uint16_t *middle =
        layers->values[SL_VALUES_HEIGHT] + sl_value_index(layers, gaze->viewer->x, gaze->viewer->y);
    ptrdiff_t width = layers->width;
    size_t pitch = relief.sunk.stride * SL_QUADRANTS;
    int32_t both = sl_min_i32(window.north, window.south) + 1;
    for (int32_t x = 0; x <= relief.extent; x += 8) {
        const uint16_t *east = middle + sl_min_i32(x, window.east);
        const uint16_t *west = middle - sl_min_i32(x, window.west);
        uint16_t *groups = relief.heights + (size_t)x * SL_QUADRANTS;
        for (ptrdiff_t south = 0, north = 0; south < both * width;
             south += width, north -= width, groups += pitch) {
            const uint16_t *rows[] = {east + south, west + south, east + north, west + north};
            sl_interleave(rows, groups);
        }
        for (int32_t y = both; y <= relief.extent; y++, groups += pitch) {
            ptrdiff_t south = sl_min_i32(y, window.south) * width;
            ptrdiff_t north = sl_min_i32(y, window.north) * -width;
            const uint16_t *rows[] = {east + south, west + south, east + north, west + north};
            sl_interleave(rows, groups);
        }
    }
}

/* The grid must have heights. */
SL_INLINE sl_relief sl_relief_of(const sl_gaze *gaze, const sl_window *window, void *scratch)
{
    int32_t across = sl_max_i32(window->west, window->east);
    int32_t down = sl_max_i32(window->north, window->south);
    int32_t extent = sl_folded_extent(window->radius, sl_max_i32(across, down));
    sl_ground_layout layout = sl_ground_layout_for(extent);
    char *room = (char *)scratch + sl_scratch_common_size(window->radius);
    sl_relief relief = {
        .heights = (uint16_t *)(room + layout.heights),
        .sunk = {(uint8_t *)room + layout.sunk, layout.stride},
        .room = room,
        .eye_level = gaze->eye_level,
        .target_height = gaze->target_height,
        .reach = window->reach,
        .extent = extent,
        .breadth = sl_min_i32(across, down),
    };
    relief.sunk.cells[0] = 0;
    sl_fold_heights(gaze, *window, relief);
    return relief;
}

#endif
