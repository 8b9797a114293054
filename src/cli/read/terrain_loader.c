/* Opens terrain files, and chooses the reader for each by its first byte or its extension. */
#include "cli/read/terrain_loader.h"

#include "cli/read/line_reader.h"
#include "cli/read/terrain_formats.h"

#include <string.h>
#include <strings.h>

enum { PNG_FIRST_BYTE = 0x89 };

/* Peeks at the first byte. One byte can be pushed back on any stream, even on a pipe. */
static bool starts_like_png(FILE *stream)
{
    return ungetc(getc(stream), stream) == PNG_FIRST_BYTE;
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, extension) == 0;
}

static bool load_walls(terrain_data *terrain, const char *path, cli_error *error)
{
    FILE *stream = input_open(path, error);
    if (stream == NULL) {
        return false;
    }
    bool ok = starts_like_png(stream) || has_extension(path, ".png")
                  ? read_png_walls(stream, path, terrain, error)
                  : read_moving_ai_walls(stream, path, terrain, error);
    (void)fclose(stream);
    return ok;
}

/* A raw file may start with any byte, so only its extension identifies it. */
static bool load_heights(terrain_data *terrain, const char *path, byte_order raw_byte_order,
                         cli_error *error)
{
    FILE *stream = input_open(path, error);
    if (stream == NULL) {
        return false;
    }
    bool ok = false;
    if (has_extension(path, ".raw") || has_extension(path, ".r16")) {
        ok = read_raw_heights(stream, path, raw_byte_order, terrain, error);
    } else if (starts_like_png(stream)) {
        ok = read_png_heights(stream, path, terrain, error);
    } else {
        error_bad_input(error, "%s: not a PNG, nor named .raw or .r16 as 16-bit raw heights are",
                        path);
    }
    (void)fclose(stream);
    return ok;
}

bool terrain_load(terrain_data *terrain, const world_settings *settings, int *failed_setting,
                  cli_error *error)
{
    int unused = 0;
    if (failed_setting == NULL) {
        failed_setting = &unused;
    }
    *terrain = (terrain_data){.width = settings->grid.width, .height = settings->grid.height};

    *failed_setting = SETTING_MAP;
    if (settings->map != NULL && !load_walls(terrain, settings->map, error)) {
        return false;
    }
    *failed_setting = SETTING_HEIGHTMAP;
    if (settings->heightmap != NULL &&
        !load_heights(terrain, settings->heightmap, settings->raw_byte_order, error)) {
        return false;
    }
    *failed_setting = SETTING_GRID;
    return terrain->width != 0 ||
           error_bad_input(error, "the world has no size: give a grid, a map or a heightmap");
}
