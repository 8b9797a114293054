/* Walls and heights from files. */
#ifndef CLI_READ_TERRAIN_LOADER_H
#define CLI_READ_TERRAIN_LOADER_H

#include "cli/common/settings.h"

#include <stdio.h>

/* Start from all zero, and end with terrain_free whatever happened. */
typedef struct terrain_data {
    uint32_t width, height; /* 0 until something has given the size */
    uint8_t *walls;         /* row by row, 1 for a wall; NULL if there are none */
    uint16_t *heights;      /* row by row; NULL if it is flat */
} terrain_data;

/* Loads the grid, the map and the heightmap that the settings name, which must agree in size.
 * After a failure `*culprit`, if not NULL, is the SETTING_ index that was being loaded. */
bool terrain_load(terrain_data *self, const world_settings *from, int *culprit, cli_error *error);

/* The library's copy, to be given up with sightline_map_release. */
bool terrain_create_map(const terrain_data *self, sightline_map **map, cli_error *error);

void terrain_free(terrain_data *self);

#endif
