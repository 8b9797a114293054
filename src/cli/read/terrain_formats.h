/* The readers of each kind of terrain file. Each fills in one layer of `into`, refuses a size that
 * differs from the one that `into` has, and names the file as `name` in its messages. */
#ifndef CLI_READ_TERRAIN_FORMATS_H
#define CLI_READ_TERRAIN_FORMATS_H

#include "cli/read/terrain_loader.h"

bool read_moving_ai_walls(FILE *stream, const char *name, terrain_data *into, cli_error *error);
bool read_png_walls(FILE *stream, const char *name, terrain_data *into, cli_error *error);
bool read_png_heights(FILE *stream, const char *name, terrain_data *into, cli_error *error);

/* Without a size in `into`, the file must be square. */
bool read_raw_heights(FILE *stream, const char *name, byte_order order, terrain_data *into,
                      cli_error *error);

/* For the readers: takes on a file's size if it is within the limits and agrees. */
bool terrain_set_size(terrain_data *self, uint64_t width, uint64_t height, cli_error *error);

#endif
