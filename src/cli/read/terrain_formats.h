/* The readers of the terrain file formats. Each allocates and fills one layer of `terrain`, which
 * must be NULL before the call. If the terrain already has a size, the file must agree with it,
 * though heights may be given at the corners of the cells. The caller owns the stream, and error
 * messages call the file `name`. All readers are safe on untrusted input. */
#ifndef CLI_READ_TERRAIN_FORMATS_H
#define CLI_READ_TERRAIN_FORMATS_H

#include "cli/read/terrain_data.h"

#include <stdio.h>

bool read_moving_ai_walls(FILE *stream, const char *name, terrain_data *terrain, cli_error *error);
bool read_png_heights(FILE *stream, const char *name, terrain_data *terrain, cli_error *error);

/* Unless `ignore_alpha` is set, a PNG is refused if only transparency tells its cells apart. */
bool read_png_walls(FILE *stream, const char *name, bool ignore_alpha, terrain_data *terrain,
                    cli_error *error);

typedef enum raw_format {
    RAW_LITTLE_ENDIAN,
    RAW_BIG_ENDIAN,
    /* The user gave no byte order. The file is read as little-endian, and is refused if it is far
     * smoother as big-endian. */
    RAW_ORDER_NOT_GIVEN,
    RAW_SRTM /* The samples are big-endian and signed, and some may be missing. */
} raw_format;

/* A raw file has no header, so it must be square unless the terrain already has a size. */
bool read_raw_heights(FILE *stream, const char *name, raw_format format, terrain_data *terrain,
                      cli_error *error);

#endif
