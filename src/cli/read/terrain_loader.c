#include "cli/read/terrain_loader.h"

#include "cli/read/line_reader.h"
#include "cli/read/terrain_formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PNG_FIRST_BYTE = 0x89 };

bool terrain_set_size(terrain_data *self, uint64_t width, uint64_t height, cli_error *error)
{
    if (width < 1 || height < 1 || width > SIGHTLINE_MAX_SIDE || height > SIGHTLINE_MAX_SIDE) {
        return error_bad_input(error,
                               "%" PRIu64 " x %" PRIu64 " cells: the limit is 1 to %d a side",
                               width, height, SIGHTLINE_MAX_SIDE);
    }
    if (self->width != 0 && (width != self->width || height != self->height)) {
        return error_bad_input(
            error, "unequal sizes: it is %" PRIu64 " x %" PRIu64 " cells, but the %s is %u x %u",
            width, height, self->walls != NULL ? "map" : "grid", self->width, self->height);
    }
    self->width = (uint32_t)width;
    self->height = (uint32_t)height;
    return true;
}

static bool starts_like_png(FILE *stream)
{
    return ungetc(getc(stream), stream) == PNG_FIRST_BYTE;
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, extension) == 0;
}

static bool load_walls(terrain_data *self, const char *path, cli_error *error)
{
    FILE *stream = input_open(path, error);
    if (stream == NULL) {
        return false;
    }
    bool ok = starts_like_png(stream) || has_extension(path, ".png")
                  ? read_png_walls(stream, path, self, error)
                  : read_moving_ai_walls(stream, path, self, error);
    (void)fclose(stream);
    return ok;
}

/* A raw file may start with any byte, so only its name tells. */
static bool load_heights(terrain_data *self, const char *path, byte_order order, cli_error *error)
{
    FILE *stream = input_open(path, error);
    if (stream == NULL) {
        return false;
    }
    bool ok = false;
    if (has_extension(path, ".raw") || has_extension(path, ".r16")) {
        ok = read_raw_heights(stream, path, order, self, error);
    } else if (starts_like_png(stream)) {
        ok = read_png_heights(stream, path, self, error);
    } else {
        error_bad_input(error, "%s: not a PNG, nor named .raw or .r16 as 16-bit raw heights are",
                        path);
    }
    (void)fclose(stream);
    return ok;
}

bool terrain_load(terrain_data *self, const world_settings *from, int *culprit, cli_error *error)
{
    int unused = 0;
    if (culprit == NULL) {
        culprit = &unused;
    }
    *self = (terrain_data){.width = from->grid.width, .height = from->grid.height};

    *culprit = SETTING_MAP;
    if (from->map != NULL && !load_walls(self, from->map, error)) {
        return false;
    }
    *culprit = SETTING_HEIGHTMAP;
    if (from->heightmap != NULL &&
        !load_heights(self, from->heightmap, from->raw_byte_order, error)) {
        return false;
    }
    *culprit = SETTING_GRID;
    return self->width != 0 ||
           error_bad_input(error, "the world has no size: give a grid, a map or a heightmap");
}

bool terrain_create_map(const terrain_data *self, sightline_map **map, cli_error *error)
{
    sightline_map_options options = sightline_map_defaults(self->width, self->height);
    options.walls = self->walls;
    options.heights = self->heights;
    return check_status(sightline_map_create(&options, map), "create the map", error);
}

void terrain_free(terrain_data *self)
{
    free(self->walls);
    free(self->heights);
    *self = (terrain_data){0};
}
