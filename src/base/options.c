#include "base/options.h"

#include <string.h>

/* No struct will come near this; a larger size is an uninitialised one, and must not be read. */
enum { LARGEST_STRUCT = 4096 };

sightline_status sl_options_unused(const uint8_t *reserved, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (reserved[i] != 0) {
            return SIGHTLINE_ERROR_VERSION;
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_options_read(void *options, size_t size, size_t first_size, const void *given)
{
    if (given == NULL) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    uint32_t given_size = 0;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < first_size || given_size > LARGEST_STRUCT) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    if (given_size > size &&
        sl_options_unused((const uint8_t *)given + size, given_size - size) != SIGHTLINE_OK) {
        return SIGHTLINE_ERROR_VERSION;
    }
    memcpy(options, given, given_size < size ? given_size : size);
    return SIGHTLINE_OK;
}

void sl_options_write(void *given, size_t given_size, const void *options, size_t size)
{
    uint32_t stated = (uint32_t)given_size;
    if (given == NULL || given_size < sizeof stated || given_size > LARGEST_STRUCT) {
        return;
    }
    memset(given, 0, given_size);
    memcpy(given, options, given_size < size ? given_size : size);
    memcpy(given, &stated, sizeof stated);
}
