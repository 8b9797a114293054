/* The walls and heights of a map in memory, between the file readers and the library. A
 * terrain_data starts as all zero and owns its two layers. The caller must call terrain_free, also
 * after a reader has failed. */
#ifndef CLI_READ_TERRAIN_DATA_H
#define CLI_READ_TERRAIN_DATA_H

#include "cli/common/error.h"

#include <sightline/sightline.h>

/* Each layer holds one value for each cell, row by row. */
typedef struct terrain_data {
    uint32_t width, height; /* Both are 0 until a grid or a file has given the size. */
    uint8_t *walls;         /* A wall is 1. NULL means that there are no walls. */
    uint16_t *heights;      /* NULL means that the ground is flat. */
} terrain_data;

/* Sets the size. It refuses a size past the library's limits, or one that differs from the size
 * that the terrain already has. */
bool terrain_set_size(terrain_data *terrain, uint64_t width, uint64_t height, cli_error *error);

/* Works like terrain_set_size, for a file of `columns` x `rows` heights. It also accepts one more
 * column and row than the terrain has, which are then the heights at the corners of its cells. */
bool terrain_set_size_of_heights(terrain_data *terrain, uint64_t columns, uint64_t rows,
                                 cli_error *error);

/* Gives each cell the mean of its four corners, if the height layer was read with more `columns`
 * than the terrain has. */
void terrain_average_corners(terrain_data *terrain, uint32_t columns);

/* Copies the terrain into a map of the library. The caller must call sightline_map_release. */
bool terrain_create_map(const terrain_data *terrain, sightline_map **map, cli_error *error);

void terrain_free(terrain_data *terrain);

#endif
