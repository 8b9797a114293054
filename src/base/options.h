/* Option structs start with their own size, so that they can grow. */
#ifndef SL_BASE_OPTIONS_H
#define SL_BASE_OPTIONS_H

#include <sightline/common.h>

/* Lays the caller's struct over `options`, which holds the defaults. `first_size` is the size
 * that the struct had in its first release: anything smaller was never initialised. A larger one
 * is SIGHTLINE_ERROR_VERSION unless the part that this release does not know is all zero. */
sightline_status sl_options_read(void *options, size_t size, size_t first_size, const void *given);

/* A later release may give `reserved` bytes a meaning, so any that is set is
 * SIGHTLINE_ERROR_VERSION. */
sightline_status sl_options_unused(const uint8_t *reserved, size_t size);

/* Fills the caller's struct of `given_size` bytes from `options`, and sets its size. */
void sl_options_write(void *given, size_t given_size, const void *options, size_t size);

#endif
