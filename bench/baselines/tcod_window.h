/* libtcod clears its whole map on each call, so the baselines run it on a window that covers
 * only one unit's range. A window borrows the terrain, and owns all else. */
#ifndef BENCH_BASELINES_TCOD_WINDOW_H
#define BENCH_BASELINES_TCOD_WINDOW_H

#include "cli/bench/scene.h"

#include <libtcod/fov.h>

typedef struct TCOD_MapCell tcod_cell;

/* A layer is the map as viewers at one height see it. It has libtcod's layout, so filling the
 * window only copies rows. */
typedef struct tcod_layer {
    uint16_t height;
    tcod_cell *cells;
} tcod_layer;

typedef struct tcod_window {
    const terrain_data *terrain;
    int32_t radius, side;
    TCOD_Map *map;
    tcod_layer *layers;
    size_t layer_count, layer_capacity;
} tcod_window;

tcod_window tcod_window_create(const terrain_data *terrain, int32_t radius);

/* Returns the side * side cells around `from`, with `fov` set. They are valid until the next
 * call. */
const tcod_cell *tcod_window_look(tcod_window *window, sightline_cell from);

void tcod_window_destroy(tcod_window *window);

#endif
