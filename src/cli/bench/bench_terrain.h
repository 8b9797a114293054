/* The terrain that a benchmark's units walk on. Unlike one from files, it has both layers. */
#ifndef CLI_BENCH_BENCH_TERRAIN_H
#define CLI_BENCH_BENCH_TERRAIN_H

#include "cli/read/terrain_loader.h"

/* Flat and empty. */
sightline_status terrain_blank(terrain_data *made, uint32_t width, uint32_t height);

/* `source`, which may lack a layer, repeated `times` across and `times` down. */
sightline_status terrain_tile(terrain_data *made, const terrain_data *source, uint32_t times);

/* What the settings name, tiled. */
bool terrain_load_tiled(terrain_data *made, const world_settings *from, uint32_t times,
                        cli_error *error);

/* Borrows the layers. */
sightline_map_options terrain_map_options(const terrain_data *ground);

/* The cells that are no walls. */
size_t terrain_open_cells(const terrain_data *ground);

static inline size_t terrain_index(const terrain_data *ground, sightline_cell cell)
{
    return (size_t)cell.y * ground->width + (size_t)cell.x;
}

#endif
