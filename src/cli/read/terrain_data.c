/* Checks the size of a terrain, and converts the terrain into a map of the library. */
#include "cli/read/terrain_data.h"

#include "platform/assert.h"

#include <inttypes.h>
#include <stdlib.h>

bool terrain_set_size(terrain_data *terrain, uint64_t width, uint64_t height, cli_error *error)
{
    if (width < 1 || height < 1 || width > SIGHTLINE_MAX_SIDE || height > SIGHTLINE_MAX_SIDE) {
        return error_bad_input(error,
                               "%" PRIu64 " x %" PRIu64 " cells: the limit is 1 to %d a side",
                               width, height, SIGHTLINE_MAX_SIDE);
    }
    if (terrain->width != 0 && (width != terrain->width || height != terrain->height)) {
        return error_bad_input(
            error, "unequal sizes: it is %" PRIu64 " x %" PRIu64 " cells, but the %s is %u x %u",
            width, height, terrain->walls != NULL ? "map" : "grid", terrain->width,
            terrain->height);
    }
    terrain->width = (uint32_t)width;
    terrain->height = (uint32_t)height;
    return true;
}

bool terrain_set_size_of_heights(terrain_data *terrain, uint64_t columns, uint64_t rows,
                                 cli_error *error)
{
    return (terrain->width != 0 && columns == terrain->width + 1 && rows == terrain->height + 1) ||
           terrain_set_size(terrain, columns, rows, error);
}

void terrain_average_corners(terrain_data *terrain, uint32_t columns)
{
    if (columns == terrain->width) {
        return;
    }
    SL_ASSERT(columns == terrain->width + 1);
    /* A cell is stored no later in the array than its first corner, so this works in place. */
    uint16_t *cell = terrain->heights;
    for (size_t y = 0; y < terrain->height; y++) {
        const uint16_t *top = terrain->heights + y * columns;
        const uint16_t *bottom = top + columns;
        for (size_t x = 0; x < terrain->width; x++) {
            *cell++ = (uint16_t)((top[x] + top[x + 1] + bottom[x] + bottom[x + 1] + 2) / 4);
        }
    }
}

bool terrain_create_map(const terrain_data *terrain, sightline_map **map, cli_error *error)
{
    SL_ASSERT(terrain->width > 0 && terrain->height > 0);
    sightline_map_options options = sightline_map_defaults(terrain->width, terrain->height);
    options.walls = terrain->walls;
    options.heights = terrain->heights;
    return check_status(sightline_map_create(&options, map), "create the map", error);
}

void terrain_free(terrain_data *terrain)
{
    free(terrain->walls);
    free(terrain->heights);
    *terrain = (terrain_data){0};
}
