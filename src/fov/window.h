/* The square of cells around one viewer, and planes of bits addressed from its middle. */
#ifndef SL_FOV_WINDOW_H
#define SL_FOV_WINDOW_H

#include "base/bitset.h"
#include "terrain/coarse.h"
#include "fov/fov.h"
#include "terrain/terrain_state.h"

typedef struct sl_window {
    int32_t reach, radius, side;
    int32_t west, east, north, south; /* how far it goes each way within the grid */
} sl_window;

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
        .south =
            sl_min_i32(radius, sl_coarse_side(fine->height, fov->coarseness) - 1 - viewer->y),
    };
}

/* The offset of bit 0 of the footprint's first strip that meets the grid. */
static inline int32_t sl_window_first_strip(const sl_window *window)
{
    return (window->radius - window->west) / 32 * 32 - window->radius;
}

/* Where a footprint has the row `dy` of the strip that starts at the offset `dx`. */
static inline size_t sl_window_word(const sl_window *window, int32_t dx, int32_t dy)
{
    return (uint32_t)(dx + window->radius) / 32 * (size_t)window->side +
           (uint32_t)(dy + window->radius);
}

/* Bits in upright strips: a layer of the grid, or a part of the scratch. */
typedef struct sl_plane {
    uint32_t *middle; /* the word that holds the viewer's cell; NULL if all bits are 0 */
    int32_t stride;   /* words from one strip to the next */
    int32_t shift;    /* the viewer's bit */
} sl_plane;

static inline sl_plane sl_plane_of(const sl_layers *layers, sl_bit_layer layer,
                                   const sl_viewer *viewer)
{
    uint32_t *words = layers->bits[layer];
    return (sl_plane){words ? words + sl_word_index(layers, viewer->x, viewer->y) : NULL,
                      (int32_t)sl_strip_stride(layers), viewer->x & 31};
}

/* The word that holds the cell at an offset from the viewer. */
static inline uint32_t *sl_plane_word(sl_plane plane, int32_t dx, int32_t dy)
{
    return plane.middle + (ptrdiff_t)((plane.shift + dx) >> 5) * plane.stride + dy;
}

/* The 32 cells from that one eastward. */
static inline uint32_t sl_plane_row(sl_plane plane, int32_t dx, int32_t dy)
{
    if (plane.middle == NULL) {
        return 0;
    }
    const uint32_t *word = sl_plane_word(plane, dx, dy);
    return (uint32_t)((word[0] | (uint64_t)word[plane.stride] << 32) >> ((plane.shift + dx) & 31));
}

#endif
