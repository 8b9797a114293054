#include "cli/bench/bench_terrain.h"

#include <stdlib.h>
#include <string.h>

sightline_status terrain_blank(terrain_data *made, uint32_t width, uint32_t height)
{
    size_t cells = (size_t)width * height;
    *made = (terrain_data){width, height, calloc(cells, 1), calloc(cells, sizeof(uint16_t))};
    return made->walls && made->heights ? SIGHTLINE_OK : SIGHTLINE_ERROR_MEMORY;
}

sightline_status terrain_tile(terrain_data *made, const terrain_data *source, uint32_t times)
{
    uint64_t width = (uint64_t)source->width * times;
    uint64_t height = (uint64_t)source->height * times;
    if (width > SIGHTLINE_MAX_SIDE || height > SIGHTLINE_MAX_SIDE) {
        return SIGHTLINE_ERROR_LIMIT;
    }
    sightline_status status = terrain_blank(made, (uint32_t)width, (uint32_t)height);
    if (status != SIGHTLINE_OK) {
        return status;
    }

    /* A layer that the source lacks is never written, and so takes no memory. */
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x += source->width) {
            size_t from = y % source->height * source->width;
            if (source->walls) {
                memcpy(made->walls + y * width + x, source->walls + from, source->width);
            }
            if (source->heights) {
                memcpy(made->heights + y * width + x, source->heights + from,
                       source->width * sizeof *source->heights);
            }
        }
    }
    return SIGHTLINE_OK;
}

bool terrain_load_tiled(terrain_data *made, const world_settings *from, uint32_t times,
                        cli_error *error)
{
    terrain_data source = {0};
    bool ok = terrain_load(&source, from, NULL, error);
    sightline_status status = ok ? terrain_tile(made, &source, times) : SIGHTLINE_OK;
    if (status == SIGHTLINE_ERROR_LIMIT) {
        ok = error_bad_input(error, "--tile: %u times %u x %u cells is past the limit of %d a side",
                             times, source.width, source.height, SIGHTLINE_MAX_SIDE);
    }
    terrain_free(&source);
    return ok && check_status(status, "tile the map", error) &&
           (terrain_open_cells(made) > 0 ||
            error_bad_input(error, "%s: every cell is a wall, so no unit can stand there",
                            from->map));
}

sightline_map_options terrain_map_options(const terrain_data *ground)
{
    sightline_map_options options = sightline_map_defaults(ground->width, ground->height);
    options.walls = ground->walls;
    options.heights = ground->heights;
    return options;
}

size_t terrain_open_cells(const terrain_data *ground)
{
    size_t count = 0;
    for (size_t i = 0; i < (size_t)ground->width * ground->height; i++) {
        count += !ground->walls[i];
    }
    return count;
}
