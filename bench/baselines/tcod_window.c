#include "baselines/tcod_window.h"

#include "harness/fatal.h"

#include <stdlib.h>
#include <string.h>

tcod_window tcod_window_create(const terrain_data *terrain, int32_t radius)
{
    tcod_window window = {.terrain = terrain, .radius = radius, .side = 2 * radius + 1};
    window.map = TCOD_map_new(window.side, window.side);
    if (!window.map) {
        fatal("libtcod: %s", TCOD_get_error());
    }
    return window;
}

/* Builds the transparency of the map for viewers at one height, with an opaque margin around
 * it. */
static tcod_cell *make_layer(const terrain_data *terrain, size_t margin, uint16_t height)
{
    size_t stride = terrain->width + 2 * margin;
    tcod_cell *cells = must_allocate(stride * (terrain->height + 2 * margin), sizeof *cells);
    for (size_t y = 0; y < terrain->height; y++) {
        for (size_t x = 0; x < terrain->width; x++) {
            size_t at = y * terrain->width + x;
            cells[(y + margin) * stride + x + margin].transparent =
                !terrain->walls[at] && terrain->heights[at] <= height;
        }
    }
    return cells;
}

static const tcod_cell *layer_at(tcod_window *window, uint16_t height)
{
    for (size_t i = 0; i < window->layer_count; i++) {
        if (window->layers[i].height == height) {
            return window->layers[i].cells;
        }
    }
    window->layers = must_reserve(window->layers, &window->layer_capacity, window->layer_count + 1,
                                  sizeof *window->layers);
    tcod_cell *cells = make_layer(window->terrain, (size_t)window->radius, height);
    window->layers[window->layer_count++] = (tcod_layer){height, cells};
    return cells;
}

const tcod_cell *tcod_window_look(tcod_window *window, sightline_cell from)
{
    const terrain_data *terrain = window->terrain;
    size_t side = (size_t)window->side;
    size_t stride = terrain->width + side - 1;
    const tcod_cell *corner = layer_at(window, terrain->heights[terrain_index(terrain, from)]) +
                              (size_t)from.y * stride + (size_t)from.x;
    for (size_t row = 0; row < side; row++) {
        memcpy(window->map->cells + row * side, corner + row * stride, side * sizeof *corner);
    }
    int radius = window->radius;
    if (TCOD_map_compute_fov(window->map, radius, radius, radius, true, FOV_SHADOW) < 0) {
        fatal("libtcod: %s", TCOD_get_error());
    }
    return window->map->cells;
}

void tcod_window_destroy(tcod_window *window)
{
    for (size_t i = 0; i < window->layer_count; i++) {
        free(window->layers[i].cells);
    }
    free(window->layers);
    TCOD_map_delete(window->map);
}
