/* The terrain that a benchmark's units walk on. Unlike one from files, it has both layers. */
#ifndef CLI_BENCH_BENCH_TERRAIN_H
#define CLI_BENCH_BENCH_TERRAIN_H

#include "cli/read/terrain.h"

/* Flat and empty. */
sightline_status terrain_blank(terrain *made, uint32_t width, uint32_t height);

/* `source`, which may lack a layer, repeated `times` across and `times` down. */
sightline_status terrain_tile(terrain *made, const terrain *source, uint32_t times);

/* What the settings name, tiled. */
bool terrain_load_tiled(terrain *made, const settings *from, uint32_t times, problem *why);

/* Borrows the layers. */
sightline_map_options terrain_map_options(const terrain *ground);

/* The cells that are no walls. */
size_t terrain_open_cells(const terrain *ground);

static inline size_t terrain_index(const terrain *ground, sightline_cell cell)
{
    return (size_t)cell.y * ground->width + (size_t)cell.x;
}

#endif
