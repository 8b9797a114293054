/* Fuzzes the terrain readers. Each input goes to all of them: Moving AI, raw and PNG. */
#include "cli/read/terrain_formats.h"
#include "fuzz/harness.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef bool terrain_reader(FILE *stream, const char *name, terrain_data *terrain,
                            cli_error *error);

static bool read_big_endian_raw(FILE *stream, const char *name, terrain_data *terrain,
                                cli_error *error)
{
    return read_raw_heights(stream, name, RAW_BIG_ENDIAN, terrain, error);
}

static bool read_raw_of_unknown_order(FILE *stream, const char *name, terrain_data *terrain,
                                      cli_error *error)
{
    return read_raw_heights(stream, name, RAW_ORDER_NOT_GIVEN, terrain, error);
}

static bool read_checked_png_walls(FILE *stream, const char *name, terrain_data *terrain,
                                   cli_error *error)
{
    return read_png_walls(stream, name, false, terrain, error);
}

static bool read_srtm(FILE *stream, const char *name, terrain_data *terrain, cli_error *error)
{
    return read_raw_heights(stream, name, RAW_SRTM, terrain, error);
}

/* Runs one reader. Creating the library's map then reads every cell, so the sanitizer detects a
 * layer that is too short. */
static void try_reader(terrain_reader *read, terrain_data terrain, const uint8_t *data, size_t size)
{
    cli_error error = {0};
    FILE *stream = stream_of(data, size);
    if (read(stream, "fuzzed", &terrain, &error)) {
        sightline_map *map = NULL;
        require(terrain.walls != NULL || terrain.heights != NULL, "a file gives a layer");
        require(terrain_create_map(&terrain, &map, &error), "what was read makes a map");
        sightline_map_release(map);
    } else {
        require_message(&error);
    }
    terrain_free(&terrain);
    (void)fclose(stream);
}

/* Gives each complete chunk a valid checksum, so that a mutation reaches the decoder. */
static void fix_chunk_checksums(uint8_t *png, size_t size)
{
    enum { SIGNATURE = 8, WORD = 4, CHUNK_OVERHEAD = 3 * WORD };
    uint32_t length = 0;
    for (size_t offset = SIGNATURE; offset + CHUNK_OVERHEAD <= size;
         offset += (size_t)length + CHUNK_OVERHEAD) {
        memcpy(&length, png + offset, WORD);
        length = ntohl(length);
        if (length <= size - offset - CHUNK_OVERHEAD) {
            uint32_t checksum = htonl((uint32_t)crc32(0, png + offset + WORD, length + WORD));
            memcpy(png + offset + CHUNK_OVERHEAD - WORD + length, &checksum, WORD);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_reader(read_moving_ai_walls, (terrain_data){0}, data, size);
    try_reader(read_big_endian_raw, (terrain_data){0}, data, size);
    try_reader(read_big_endian_raw, (terrain_data){.width = 6, .height = 4}, data, size);
    try_reader(read_raw_of_unknown_order, (terrain_data){0}, data, size);
    try_reader(read_srtm, (terrain_data){.width = 5, .height = 3}, data, size);
    try_reader(read_checked_png_walls, (terrain_data){0}, data, size);

    uint8_t *fixed = copy_of(data, size);
    fix_chunk_checksums(fixed, size);
    try_reader(size % 2 == 0 ? read_png_heights : read_checked_png_walls, (terrain_data){0}, fixed,
               size);
    free(fixed);
    return 0;
}
