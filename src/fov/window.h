/* The window is the square of cells around one viewer. Kernels address it by offsets (dx, dy) from
 * the viewer's cell, with dx growing east and dy south. A plane is a bitmap that is addressed by
 * such offsets, and it borrows its words from a layer or from the scratch. */
#ifndef SL_FOV_WINDOW_H
#define SL_FOV_WINDOW_H

#include "base/bitset.h"
#include "fov/fov.h"
#include "terrain/coarse.h"

typedef struct sl_window {
    int32_t reach, radius, side;
    /* These give how many cells the window extends each way: the radius, or less at the grid's
     * edge. */
    int32_t west, east, north, south;
} sl_window;

/* Returns whether a cell lies inside the sense's own grid, which may be coarse. */
static inline bool sl_in_sense_grid(const sl_fov_params *fov, int32_t x, int32_t y)
{
    const sl_layers *fine = &fov->terrain->layers;
    return x >= 0 && x < sl_coarse_side(fine->width, fov->coarseness) && y >= 0 &&
           y < sl_coarse_side(fine->height, fov->coarseness);
}

static inline sl_window sl_window_of(const sl_fov_params *fov, const sl_viewer *viewer)
{
    const sl_layers *fine = &fov->terrain->layers;
    int32_t radius = sl_reach_radius(viewer->reach);
    return (sl_window){
        .reach = viewer->reach,
        .radius = radius,
        .side = 2 * radius + 1,
        .west = sl_min_i32(radius, viewer->x),
        .east = sl_min_i32(radius, sl_coarse_side(fine->width, fov->coarseness) - 1 - viewer->x),
        .north = sl_min_i32(radius, viewer->y),
        .south = sl_min_i32(radius, sl_coarse_side(fine->height, fov->coarseness) - 1 - viewer->y),
    };
}

/* Returns the dx of bit 0 of the footprint's first strip that overlaps the grid. */
static inline int32_t sl_window_first_strip(const sl_window *window)
{
    return (window->radius - window->west) / 32 * 32 - window->radius;
}

/* Returns the index, in the footprint's words, of the word that holds the cell (dx, dy). */
static inline size_t sl_window_word(const sl_window *window, int32_t dx, int32_t dy)
{
    SL_ASSERT(dx >= -window->radius && dx <= window->radius);
    SL_ASSERT(dy >= -window->radius && dy <= window->radius);
    return (uint32_t)(dx + window->radius) / 32 * (size_t)window->side +
           (uint32_t)(dy + window->radius);
}

/* A plane is stored in vertical strips, as a bit layer is. */
typedef struct sl_plane {
    uint32_t *origin; /* This word holds the viewer's cell. NULL means that every bit is 0. */
    int32_t stride;   /* This is the number of words from one strip to the next. */
    int32_t shift;    /* This is the index of the viewer's bit in its word. */
} sl_plane;

static inline sl_plane sl_plane_of(const sl_layers *layers, sl_bit_layer layer,
                                   const sl_viewer *viewer)
{
    uint32_t *words = layers->bits[layer];
    return (sl_plane){words ? words + sl_bit_word_index(layers, viewer->x, viewer->y) : NULL,
                      (int32_t)sl_strip_stride(layers), viewer->x & 31};
}

/* Returns the word that holds the cell (dx, dy). */
static inline uint32_t *sl_plane_word(sl_plane plane, int32_t dx, int32_t dy)
{
    SL_ASSERT(plane.origin != NULL);
    return plane.origin + (ptrdiff_t)((plane.shift + dx) >> 5) * plane.stride + dy;
}

/* Returns the 32 cells from (dx, dy) eastward, with that cell in bit 0. */
static inline uint32_t sl_plane_row(sl_plane plane, int32_t dx, int32_t dy)
{
    if (plane.origin == NULL) {
        return 0;
    }
    const uint32_t *word = sl_plane_word(plane, dx, dy);
    return (uint32_t)((word[0] | (uint64_t)word[plane.stride] << 32) >> ((plane.shift + dx) & 31));
}

#endif
