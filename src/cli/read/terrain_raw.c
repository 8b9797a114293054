/* Reads raw heightmaps, as Unity and Unreal export them: 16-bit samples, row by row, with no
 * header. */
#include "cli/common/array.h"
#include "cli/read/terrain_formats.h"
#include "platform/assert.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { SAMPLES_PER_READ = 32768 };

/* Checks a file's length against the terrain's size. A terrain without a size becomes square. */
static bool set_size_from_bytes(terrain_data *terrain, uint64_t bytes, cli_error *error)
{
    uint64_t side = (uint64_t)llround(sqrt((double)bytes / 2));
    uint64_t expected = 2 * (uint64_t)terrain->width * terrain->height;
    if (expected != 0 && bytes == expected) {
        return true;
    }
    if (bytes != 0 && bytes == 2 * side * side) {
        return terrain_set_size(terrain, side, side, error);
    }
    if (expected != 0) {
        return error_bad_input(error, "%llu bytes, but %u x %u heights of 16 bits take %llu",
                               (unsigned long long)bytes, terrain->width, terrain->height,
                               (unsigned long long)expected);
    }
    return error_bad_input(error,
                           "%llu bytes are no square of 16-bit heights; export 16 bits, and give "
                           "the grid if it is not square",
                           (unsigned long long)bytes);
}

/* Reads the whole stream into the height layer, in the file's byte order, and counts the bytes. */
static bool read_samples(FILE *stream, terrain_data *terrain, size_t *bytes, cli_error *error)
{
    size_t max_samples = terrain->width != 0 ? (size_t)terrain->width * terrain->height
                                             : (size_t)SIGHTLINE_MAX_SIDE * SIGHTLINE_MAX_SIDE;
    size_t capacity = 0;
    while (!feof(stream)) {
        uint16_t *heights = array_reserve(terrain->heights, &capacity,
                                          *bytes / 2 + SAMPLES_PER_READ, sizeof *heights);
        if (heights == NULL) {
            return error_out_of_memory(error);
        }
        terrain->heights = heights;
        *bytes += fread(heights + *bytes / 2, 1, SAMPLES_PER_READ * sizeof *heights, stream);
        if (ferror(stream)) {
            return error_failure(error, "cannot read: %s", strerror(errno));
        }
        if (*bytes > 2 * max_samples) {
            return error_bad_input(error, "more than the %zu heights that fit the grid",
                                   max_samples);
        }
    }
    return true;
}

static bool read_heights(FILE *stream, byte_order order, terrain_data *terrain, cli_error *error)
{
    /* A regular file of the wrong size is refused before it is read. The size of a pipe is known
     * only at its end. */
    struct stat file;
    if (fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) &&
        !set_size_from_bytes(terrain, (uint64_t)file.st_size, error)) {
        return false;
    }
    size_t bytes = 0;
    if (!read_samples(stream, terrain, &bytes, error) ||
        !set_size_from_bytes(terrain, bytes, error)) {
        return false;
    }

    size_t high_byte = order == BYTE_ORDER_BIG ? 0 : 1;
    for (size_t i = 0; i < bytes / 2; i++) {
        const uint8_t *sample = (const uint8_t *)&terrain->heights[i];
        terrain->heights[i] = (uint16_t)(sample[high_byte] << 8 | sample[1 - high_byte]);
    }
    return true;
}

bool read_raw_heights(FILE *stream, const char *name, byte_order order, terrain_data *terrain,
                      cli_error *error)
{
    SL_ASSERT(terrain->heights == NULL);
    return read_heights(stream, order, terrain, error) || error_add_location(error, name, 0);
}
