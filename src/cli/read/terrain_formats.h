/* The readers of the terrain file formats. Each allocates and fills one layer of `terrain`, which
 * must be NULL before the call. If the terrain already has a size, the file must agree with it. The
 * caller owns the stream, and error messages call the file `name`. All readers are safe on
 * untrusted input. */
#ifndef CLI_READ_TERRAIN_FORMATS_H
#define CLI_READ_TERRAIN_FORMATS_H

#include "cli/common/settings.h"
#include "cli/read/terrain_data.h"

#include <stdio.h>

bool read_moving_ai_walls(FILE *stream, const char *name, terrain_data *terrain, cli_error *error);
bool read_png_walls(FILE *stream, const char *name, terrain_data *terrain, cli_error *error);
bool read_png_heights(FILE *stream, const char *name, terrain_data *terrain, cli_error *error);

/* A raw file has no header, so it must be square unless the terrain already has a size. */
bool read_raw_heights(FILE *stream, const char *name, byte_order order, terrain_data *terrain,
                      cli_error *error);

#endif
