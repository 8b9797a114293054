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

/* Copies the terrain into a map of the library. The caller must call sightline_map_release. */
bool terrain_create_map(const terrain_data *terrain, sightline_map **map, cli_error *error);

void terrain_free(terrain_data *terrain);

#endif
