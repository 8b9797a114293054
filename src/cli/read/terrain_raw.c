/* The heightmaps of Unity and Unreal: 16-bit samples, row by row, with no header. */
#include "cli/common/array.h"
#include "cli/read/terrain_formats.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { SAMPLES_A_READ = 32768 };

static bool take_size(terrain_data *into, uint64_t bytes, cli_error *error)
{
    uint64_t side = (uint64_t)llround(sqrt((double)bytes / 2));
    uint64_t expected = 2 * (uint64_t)into->width * into->height;
    if (expected != 0 && bytes == expected) {
        return true;
    }
    if (bytes != 0 && bytes == 2 * side * side) {
        return terrain_set_size(into, side, side, error);
    }
    if (expected != 0) {
        return error_bad_input(error, "%llu bytes, but %u x %u heights of 16 bits take %llu",
                               (unsigned long long)bytes, into->width, into->height,
                               (unsigned long long)expected);
    }
    return error_bad_input(error,
                           "%llu bytes are no square of 16-bit heights; export 16 bits, and give "
                           "the grid if it is not square",
                           (unsigned long long)bytes);
}

static bool read_samples(FILE *stream, terrain_data *into, size_t *bytes, cli_error *error)
{
    size_t most = into->width != 0 ? (size_t)into->width * into->height
                                   : (size_t)SIGHTLINE_MAX_SIDE * SIGHTLINE_MAX_SIDE;
    size_t capacity = 0;
    while (!feof(stream)) {
        uint16_t *heights =
            array_reserve(into->heights, &capacity, *bytes / 2 + SAMPLES_A_READ, sizeof *heights);
        if (heights == NULL) {
            return error_out_of_memory(error);
        }
        into->heights = heights;
        *bytes += fread(heights + *bytes / 2, 1, SAMPLES_A_READ * sizeof *heights, stream);
        if (ferror(stream)) {
            return error_failure(error, "cannot read: %s", strerror(errno));
        }
        if (*bytes > 2 * most) {
            return error_bad_input(error, "more than the %zu heights that fit the grid", most);
        }
    }
    return true;
}

static bool read_heights(FILE *stream, byte_order order, terrain_data *into, cli_error *error)
{
    /* A file of the wrong size is refused unread; a pipe has to be read to know. */
    struct stat file;
    if (fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) &&
        !take_size(into, (uint64_t)file.st_size, error)) {
        return false;
    }
    size_t bytes = 0;
    if (!read_samples(stream, into, &bytes, error) || !take_size(into, bytes, error)) {
        return false;
    }

    size_t high = order == BYTE_ORDER_BIG ? 0 : 1;
    for (size_t i = 0; i < bytes / 2; i++) {
        const uint8_t *sample = (const uint8_t *)&into->heights[i];
        into->heights[i] = (uint16_t)(sample[high] << 8 | sample[1 - high]);
    }
    return true;
}

bool read_raw_heights(FILE *stream, const char *name, byte_order order, terrain_data *into,
                      cli_error *error)
{
    return read_heights(stream, order, into, error) || error_add_location(error, name, 0);
}
