/* Every input goes to each reader of terrain: Moving AI, PNG and raw. */
#include "cli/read/terrain_formats.h"
#include "fuzz/harness.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef bool reader(FILE *stream, const char *name, terrain_data *into, cli_error *error);

static bool read_big_raw(FILE *stream, const char *name, terrain_data *into, cli_error *error)
{
    return read_raw_heights(stream, name, BYTE_ORDER_BIG, into, error);
}

/* Making the library's map reads every cell that the reader claims to have. */
static void try_reader(reader *read, terrain_data ground, const uint8_t *data, size_t size)
{
    cli_error error = {0};
    FILE *stream = stream_of(data, size);
    if (read(stream, "fuzzed", &ground, &error)) {
        sightline_map *map = NULL;
        require(ground.walls != NULL || ground.heights != NULL, "a file gives a layer");
        require(terrain_create_map(&ground, &map, &error), "what was read makes a map");
        sightline_map_release(map);
    } else {
        require_message(&error);
    }
    terrain_free(&ground);
    (void)fclose(stream);
}

/* Gives each whole chunk its right checksum, so that a change gets as far as the decoder. */
static void seal_chunks(uint8_t *png, size_t size)
{
    enum { SIGNATURE = 8, WORD = 4, AROUND = 3 * WORD };
    uint32_t length = 0;
    for (size_t at = SIGNATURE; at + AROUND <= size; at += (size_t)length + AROUND) {
        memcpy(&length, png + at, WORD);
        length = ntohl(length);
        if (length <= size - at - AROUND) {
            uint32_t checksum = htonl((uint32_t)crc32(0, png + at + WORD, length + WORD));
            memcpy(png + at + AROUND - WORD + length, &checksum, WORD);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_reader(read_moving_ai_walls, (terrain_data){0}, data, size);
    try_reader(read_big_raw, (terrain_data){0}, data, size);
    try_reader(read_big_raw, (terrain_data){.width = 6, .height = 4}, data, size);
    try_reader(read_png_walls, (terrain_data){0}, data, size);

    uint8_t *sealed = copy_of(data, size);
    seal_chunks(sealed, size);
    try_reader(size % 2 == 0 ? read_png_heights : read_png_walls, (terrain_data){0}, sealed, size);
    free(sealed);
    return 0;
}
