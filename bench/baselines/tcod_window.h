/* libtcod clears its whole map on each call, so it is run on a window of one unit's range. */
#ifndef BENCH_BASELINES_TCOD_WINDOW_H
#define BENCH_BASELINES_TCOD_WINDOW_H

#include "cli/bench/scene.h"

#include <libtcod/fov.h>

typedef struct TCOD_MapCell tcod_cell;

/* The map as viewers at one height see it, in libtcod's layout: a window is a copy of rows. */
typedef struct tcod_layer {
    uint16_t height;
    tcod_cell *cells;
} tcod_layer;

typedef struct tcod_window {
    const terrain_data *ground;
    int32_t radius, side;
    TCOD_Map *map;
    tcod_layer *layers;
    size_t layer_count, layer_capacity;
} tcod_window;

tcod_window tcod_window_create(const terrain_data *ground, int32_t radius);

/* The side * side cells around `from`, with `fov` set. */
const tcod_cell *tcod_window_look(tcod_window *window, sightline_cell from);

void tcod_window_destroy(tcod_window *window);

#endif
