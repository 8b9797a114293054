#include "cli/read/terrain.h"

#include "cli/read/layers.h"
#include "cli/read/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PNG_FIRST_BYTE = 0x89 };

bool terrain_take_size(terrain *self, uint64_t width, uint64_t height, problem *why)
{
    if (width < 1 || height < 1 || width > SIGHTLINE_MAX_SIDE || height > SIGHTLINE_MAX_SIDE) {
        return problem_input(why, "%" PRIu64 " x %" PRIu64 " cells: the limit is 1 to %d a side",
                             width, height, SIGHTLINE_MAX_SIDE);
    }
    if (self->width != 0 && (width != self->width || height != self->height)) {
        return problem_input(
            why, "unequal sizes: it is %" PRIu64 " x %" PRIu64 " cells, but the %s is %u x %u",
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

static bool load_walls(terrain *self, const char *path, problem *why)
{
    FILE *stream = input_open(path, why);
    if (stream == NULL) {
        return false;
    }
    bool ok = starts_like_png(stream) || has_extension(path, ".png")
                  ? read_png_walls(stream, path, self, why)
                  : read_moving_ai_walls(stream, path, self, why);
    (void)fclose(stream);
    return ok;
}

/* A raw file may start with any byte, so only its name tells. */
static bool load_heights(terrain *self, const char *path, byte_order order, problem *why)
{
    FILE *stream = input_open(path, why);
    if (stream == NULL) {
        return false;
    }
    bool ok = false;
    if (has_extension(path, ".raw") || has_extension(path, ".r16")) {
        ok = read_raw_heights(stream, path, order, self, why);
    } else if (starts_like_png(stream)) {
        ok = read_png_heights(stream, path, self, why);
    } else {
        problem_input(why, "%s: not a PNG, nor named .raw or .r16 as 16-bit raw heights are", path);
    }
    (void)fclose(stream);
    return ok;
}

bool terrain_load(terrain *self, const settings *from, int *culprit, problem *why)
{
    int unused = 0;
    if (culprit == NULL) {
        culprit = &unused;
    }
    *self = (terrain){.width = from->grid.width, .height = from->grid.height};

    *culprit = SETTING_MAP;
    if (from->map != NULL && !load_walls(self, from->map, why)) {
        return false;
    }
    *culprit = SETTING_HEIGHTMAP;
    if (from->heightmap != NULL && !load_heights(self, from->heightmap, from->raw_order, why)) {
        return false;
    }
    *culprit = SETTING_GRID;
    return self->width != 0 ||
           problem_input(why, "the world has no size: give a grid, a map or a heightmap");
}

bool terrain_create_map(const terrain *self, sightline_map **map, problem *why)
{
    sightline_map_options options = sightline_map_defaults(self->width, self->height);
    options.walls = self->walls;
    options.heights = self->heights;
    return succeeded(sightline_map_create(&options, map), "create the map", why);
}

void terrain_free(terrain *self)
{
    free(self->walls);
    free(self->heights);
    *self = (terrain){0};
}
