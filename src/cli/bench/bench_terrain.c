#include "cli/bench/bench_terrain.h"

#include "cli/bench/noise.h"

#include <stdlib.h>
#include <string.h>

sightline_status terrain_create_blank(terrain_data *result, uint32_t width, uint32_t height)
{
    size_t cells = (size_t)width * height;
    *result = (terrain_data){width, height, calloc(cells, 1), calloc(cells, sizeof(uint16_t))};
    return result->walls && result->heights ? SIGHTLINE_OK : SIGHTLINE_ERROR_MEMORY;
}

void terrain_add_islands(terrain_data *terrain)
{
    for (uint32_t y = 0; y < terrain->height; y++) {
        for (uint32_t x = 0; x < terrain->width; x++) {
            terrain->walls[(size_t)y * terrain->width + x] =
                2 * value_noise(x, y, 32) + value_noise(x, y, 8) > 120000;
        }
    }
}

sightline_status terrain_tile(terrain_data *result, const terrain_data *source, uint32_t times)
{
    uint64_t width = (uint64_t)source->width * times;
    uint64_t height = (uint64_t)source->height * times;
    if (width > SIGHTLINE_MAX_SIDE || height > SIGHTLINE_MAX_SIDE) {
        return SIGHTLINE_ERROR_LIMIT;
    }
    sightline_status status = terrain_create_blank(result, (uint32_t)width, (uint32_t)height);
    if (status != SIGHTLINE_OK) {
        return status;
    }

    /* A layer that the source lacks is never written, so the system need not commit its pages. */
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x += source->width) {
            size_t source_row = y % source->height * source->width;
            if (source->walls) {
                memcpy(result->walls + y * width + x, source->walls + source_row, source->width);
            }
            if (source->heights) {
                memcpy(result->heights + y * width + x, source->heights + source_row,
                       source->width * sizeof *source->heights);
            }
        }
    }
    return SIGHTLINE_OK;
}

bool terrain_load_tiled(terrain_data *result, const world_settings *settings, uint32_t times,
                        cli_error *error)
{
    terrain_data source = {0};
    bool ok = terrain_load(&source, settings, NULL, error);
    sightline_status status = ok ? terrain_tile(result, &source, times) : SIGHTLINE_OK;
    if (status == SIGHTLINE_ERROR_LIMIT) {
        ok = error_bad_input(error, "--tile: %u times %u x %u cells is past the limit of %d a side",
                             times, source.width, source.height, SIGHTLINE_MAX_SIDE);
    }
    terrain_free(&source);
    return ok && check_status(status, "tile the map", error) &&
           (terrain_count_free_cells(result) > 0 ||
            error_bad_input(error, "%s: every cell is a wall, so no unit can stand there",
                            settings->map));
}

sightline_map_options terrain_map_options(const terrain_data *terrain)
{
    sightline_map_options options = sightline_map_defaults(terrain->width, terrain->height);
    options.walls = terrain->walls;
    options.heights = terrain->heights;
    return options;
}

size_t terrain_count_free_cells(const terrain_data *terrain)
{
    size_t count = 0;
    for (size_t i = 0; i < (size_t)terrain->width * terrain->height; i++) {
        count += !terrain->walls[i];
    }
    return count;
}
