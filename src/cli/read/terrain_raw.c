/* Reads heightmaps that are 16-bit samples, row by row, with no header: the raw files of Unity and
 * Unreal, and the .hgt tiles of SRTM. */
#include "cli/common/array.h"
#include "cli/read/terrain_formats.h"
#include "platform/assert.h"

#include <endian.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum {
    SAMPLES_PER_READ = 32768,
    SRTM_VOID = INT16_MIN,
    /* In the wrong byte order, the neighbours in five real maps differed 42 to 256 times as much as
     * in the right one. */
    WRONG_ORDER_ROUGHNESS = 8
};

static size_t corner_count(const terrain_data *terrain)
{
    return ((size_t)terrain->width + 1) * (terrain->height + 1);
}

/* Checks a file's length against the terrain's size, and finds how many samples a row has. A
 * terrain without a size becomes square. */
static bool set_size_from_bytes(terrain_data *terrain, uint64_t bytes, uint32_t *columns,
                                cli_error *error)
{
    uint64_t side = (uint64_t)llround(sqrt((double)bytes / 2));
    uint64_t expected = 2 * (uint64_t)terrain->width * terrain->height;
    if (expected != 0 && (bytes == expected || bytes == 2 * corner_count(terrain))) {
        *columns = terrain->width + (bytes != expected);
        return true;
    }
    if (bytes != 0 && bytes == 2 * side * side) {
        *columns = (uint32_t)side;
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
    size_t max_samples = terrain->width != 0 ? corner_count(terrain)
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
            return error_bad_input(
                error, "more than the %zu heights that fit the corners of the grid", max_samples);
        }
    }
    return true;
}

static uint16_t swap_bytes(uint16_t sample)
{
    return (uint16_t)(sample << 8 | sample >> 8);
}

static bool check_byte_order(const uint16_t *heights, size_t count, cli_error *error)
{
    uint64_t as_read = 0;
    uint64_t swapped = 0;
    for (size_t i = 1; i < count; i++) {
        as_read += (uint64_t)abs(heights[i] - heights[i - 1]);
        swapped += (uint64_t)abs(swap_bytes(heights[i]) - swap_bytes(heights[i - 1]));
    }
    return as_read <= WRONG_ORDER_ROUGHNESS * swapped ||
           error_bad_input(error,
                           "the byte order is in doubt: neighbouring heights differ %.0f times as "
                           "much in little-endian as in big-endian. Give --byte-order big, or "
                           "--byte-order little",
                           (double)as_read / (double)swapped);
}

/* Fills each void with the sample before it, or at the start of a row with the one above. If any
 * ground is below sea level, all of it is raised until the lowest is 0, since heights have no
 * sign. */
static void convert_srtm(int16_t *samples, size_t count, uint32_t columns)
{
    size_t first_valid = 0;
    while (first_valid < count && samples[first_valid] == SRTM_VOID) {
        first_valid++;
    }
    samples[0] = (int16_t)(first_valid < count ? samples[first_valid] : 0);
    int lowest = 0;
    for (size_t i = 0; i < count; i++) {
        if (samples[i] == SRTM_VOID) {
            samples[i] = samples[i - (i % columns == 0 ? columns : 1)];
        }
        lowest = samples[i] < lowest ? samples[i] : lowest;
    }
    for (size_t i = 0; i < count; i++) {
        ((uint16_t *)samples)[i] = (uint16_t)(samples[i] - lowest);
    }
}

static bool read_heights(FILE *stream, raw_format format, terrain_data *terrain, cli_error *error)
{
    /* A regular file of the wrong size is refused before it is read. The size of a pipe is known
     * only at its end. */
    struct stat file;
    uint32_t columns = 0;
    if (fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) &&
        !set_size_from_bytes(terrain, (uint64_t)file.st_size, &columns, error)) {
        return false;
    }
    size_t bytes = 0;
    if (!read_samples(stream, terrain, &bytes, error) ||
        !set_size_from_bytes(terrain, bytes, &columns, error)) {
        return false;
    }

    size_t count = bytes / 2;
    uint16_t *heights = terrain->heights;
    bool big_endian = format == RAW_BIG_ENDIAN || format == RAW_SRTM;
    for (size_t i = 0; i < count; i++) {
        heights[i] = big_endian ? be16toh(heights[i]) : le16toh(heights[i]);
    }
    if (format == RAW_ORDER_NOT_GIVEN && !check_byte_order(heights, count, error)) {
        return false;
    }
    if (format == RAW_SRTM) {
        convert_srtm((int16_t *)heights, count, columns);
    }
    terrain_average_corners(terrain, columns);
    return true;
}

bool read_raw_heights(FILE *stream, const char *name, raw_format format, terrain_data *terrain,
                      cli_error *error)
{
    SL_ASSERT(terrain->heights == NULL);
    return read_heights(stream, format, terrain, error) || error_add_location(error, name, 0);
}
