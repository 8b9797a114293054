/* The readers of each kind of terrain file. Each fills in one layer of `into`, refuses a size that
 * differs from the one that `into` has, and names the file as `name` in its messages. */
#ifndef CLI_READ_LAYERS_H
#define CLI_READ_LAYERS_H

#include "cli/read/terrain.h"

bool read_moving_ai_walls(FILE *stream, const char *name, terrain *into, problem *why);
bool read_png_walls(FILE *stream, const char *name, terrain *into, problem *why);
bool read_png_heights(FILE *stream, const char *name, terrain *into, problem *why);

/* Without a size in `into`, the file must be square. */
bool read_raw_heights(FILE *stream, const char *name, byte_order order, terrain *into,
                      problem *why);

/* For the readers: takes on a file's size if it is within the limits and agrees. */
bool terrain_take_size(terrain *self, uint64_t width, uint64_t height, problem *why);

#endif
