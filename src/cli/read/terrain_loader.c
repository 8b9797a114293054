/* Opens terrain files, and chooses the reader for each by its first byte or its extension. */
#include "cli/read/terrain_loader.h"

#include "cli/common/array.h"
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

/* Replaces the error of a file that could not be read, if its extension is that of a kind of file
 * that people often have. The new message says how to export it. The function returns false. */
static bool name_unsupported_kind(const char *path, cli_error *error)
{
    static const char from_tiled[] = "show only the layer that is wanted, and use File > Export As "
                                     "Image, scaled to one grey pixel for each cell";
    static const char from_ldtk[] = "turn on the PNG export in the project's settings, and scale "
                                    "the layer's image to one grey pixel for each cell";
    static const char from_tiff[] = "convert it to a grey PNG, as with gdal_translate -of PNG -ot "
                                    "UInt16 IN.tif OUT.png";
    static const char from_image[] = "export it as a grey PNG";
    static const struct {
        const char *extension, *kind, *advice;
    } kinds[] = {{".tmx", "a Tiled map", from_tiled},
                 {".tmj", "a Tiled map", from_tiled},
                 {".json", "a JSON map, as from Tiled or LDtk,",
                  "export the layer as a PNG with one grey pixel for each cell"},
                 {".ldtk", "an LDtk project", from_ldtk},
                 {".ldtkl", "an LDtk level", from_ldtk},
                 {".tif", "a TIFF image", from_tiff},
                 {".tiff", "a TIFF image", from_tiff},
                 {".jpg", "a JPEG image", from_image},
                 {".jpeg", "a JPEG image", from_image},
                 {".bmp", "a BMP image", from_image},
                 {".tga", "a TGA image", from_image},
                 {".exr", "an OpenEXR image", from_image}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_extension(path, kinds[i].extension)) {
            error_bad_input(error, "%s: %s cannot be read; %s", path, kinds[i].kind,
                            kinds[i].advice);
        }
    }
    return false;
}

static bool load_walls(terrain_data *terrain, const char *path, bool ignore_alpha, cli_error *error)
{
    FILE *stream = input_open(path, error);
    if (stream == NULL) {
        return false;
    }
    bool ok = starts_like_png(stream) || has_extension(path, ".png")
                  ? read_png_walls(stream, path, ignore_alpha, terrain, error)
                  : read_moving_ai_walls(stream, path, terrain, error) ||
                        name_unsupported_kind(path, error);
    (void)fclose(stream);
    return ok;
}

static raw_format raw_format_of(const world_settings *settings)
{
    if (settings->raw_byte_order == BYTE_ORDER_BIG) {
        return RAW_BIG_ENDIAN;
    }
    return settings->given & OPTION_BIT(SETTING_BYTE_ORDER) ? RAW_LITTLE_ENDIAN
                                                            : RAW_ORDER_NOT_GIVEN;
}

/* A raw file may start with any byte, so only its extension identifies it. */
static bool load_heights(terrain_data *terrain, const char *path, raw_format format,
                         cli_error *error)
{
    FILE *stream = input_open(path, error);
    if (stream == NULL) {
        return false;
    }
    bool ok = false;
    if (has_extension(path, ".raw") || has_extension(path, ".r16")) {
        ok = read_raw_heights(stream, path, format, terrain, error);
    } else if (has_extension(path, ".hgt")) {
        ok = read_raw_heights(stream, path, RAW_SRTM, terrain, error);
    } else if (starts_like_png(stream)) {
        ok = read_png_heights(stream, path, terrain, error);
    } else {
        error_bad_input(
            error, "%s: not a PNG, nor named .raw, .r16 or .hgt as 16-bit raw heights are", path);
        name_unsupported_kind(path, error);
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
    if (settings->map != NULL &&
        !load_walls(terrain, settings->map, settings->ignore_alpha, error)) {
        return false;
    }
    *failed_setting = SETTING_HEIGHTMAP;
    if (settings->heightmap != NULL &&
        !load_heights(terrain, settings->heightmap, raw_format_of(settings), error)) {
        return false;
    }
    *failed_setting = SETTING_GRID;
    return terrain->width != 0 ||
           error_bad_input(error, "the world has no size: give a grid, a map or a heightmap");
}
