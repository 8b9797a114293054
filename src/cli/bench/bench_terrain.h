/* These functions make the terrain that a benchmark's units walk on. It always has both walls
 * and heights, while terrain read from files may lack either. The caller frees it with
 * terrain_free, even after a failure. */
#ifndef CLI_BENCH_BENCH_TERRAIN_H
#define CLI_BENCH_BENCH_TERRAIN_H

#include "cli/read/terrain_loader.h"

/* Creates flat terrain without walls. */
sightline_status terrain_create_blank(terrain_data *result, uint32_t width, uint32_t height);

/* Turns about a quarter of the cells into large masses of wall, and frees the others. */
void terrain_add_islands(terrain_data *terrain);

/* Repeats `source`, which may lack a layer, `times` across and `times` down. */
sightline_status terrain_tile(terrain_data *result, const terrain_data *source, uint32_t times);

/* Loads the terrain that the settings name, and tiles it. Fails if every cell is a wall. */
bool terrain_load_tiled(terrain_data *result, const world_settings *settings, uint32_t times,
                        cli_error *error);

/* Returns map options that borrow the terrain's layers. */
sightline_map_options terrain_map_options(const terrain_data *terrain);

/* Returns how many cells are not walls. */
size_t terrain_count_free_cells(const terrain_data *terrain);

static inline size_t terrain_index(const terrain_data *terrain, sightline_cell cell)
{
    return (size_t)cell.y * terrain->width + (size_t)cell.x;
}

#endif
