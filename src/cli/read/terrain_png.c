/* Grey pictures, however they are stored. Samples are taken as they are: no gamma, no scaling. */
#include "cli/read/limits.h"
#include "cli/read/terrain_formats.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Deflate cannot make more than this many bytes of one. */
enum { MAX_INFLATION = 1032 };

/* The first column, and the step between columns, in each pass of an interlaced picture. */
static const uint8_t pass_start[7] = {0, 4, 0, 2, 0, 1, 0};
static const uint8_t pass_step[7] = {8, 8, 4, 4, 2, 2, 1};

typedef struct picture {
    spng_ctx *decoder;
    struct spng_ihdr header;
    struct spng_plte palette;
    uint32_t channels;
    size_t row_bytes;
    uint8_t *row;
    uint8_t *walls; /* one of these two takes the samples */
    uint16_t *heights;
} picture;

static bool decoded(int result, cli_error *error)
{
    if (result == SPNG_OK) {
        return true;
    }
    if (result == SPNG_EMEM) {
        return error_out_of_memory(error);
    }
    if (result == SPNG_IO_EOF || result == SPNG_EIDAT_TOO_SHORT) {
        return error_bad_input(error, "the PNG is cut short");
    }
    if (result == SPNG_ESIGNATURE) {
        return error_bad_input(error, "not a PNG");
    }
    if (result == SPNG_ECHUNK_LIMITS) {
        return error_bad_input(error, "the PNG's metadata is past the limit of %d bytes",
                               MAX_PNG_CHUNK_BYTES);
    }
    return error_bad_input(error, "the PNG is damaged: %s", spng_strerror(result));
}

static uint32_t channels_of(uint8_t color_type)
{
    switch (color_type) {
    case SPNG_COLOR_TYPE_GRAYSCALE_ALPHA: return 2;
    case SPNG_COLOR_TYPE_TRUECOLOR: return 3;
    case SPNG_COLOR_TYPE_TRUECOLOR_ALPHA: return 4;
    default: return 1;
    }
}

static bool read_exactly(FILE *stream, void *bytes, size_t size, cli_error *error)
{
    return fread(bytes, 1, size, stream) == size || decoded(SPNG_IO_EOF, error);
}

/* As the decoder does, it overlooks a wrong checksum on metadata. */
static bool check_chunk(FILE *stream, const uint8_t type[4], uint32_t length, cli_error *error)
{
    uint8_t block[16384];
    uLong checksum = crc32(0, type, 4);
    while (length > 0) {
        uint32_t part = length < sizeof block ? length : sizeof block;
        if (!read_exactly(stream, block, part, error)) {
            return false;
        }
        checksum = crc32(checksum, block, part);
        length -= part;
    }
    uint32_t stored = 0;
    return read_exactly(stream, &stored, sizeof stored, error) &&
           (ntohl(stored) == checksum || islower(type[0]) || decoded(SPNG_ECHUNK_CRC, error));
}

/* Goes through the chunks without inflating any, so that a file that is cut or
 * damaged, or has too little data for its size or far too much, is refused before it costs. */
static bool check_chunks(const picture *self, FILE *stream, cli_error *error)
{
    enum { SLACK_A_ROW = 64, SLACK = 4096 };
    uint32_t width = self->header.width;
    uint32_t height = self->header.height;
    uint64_t packed = 0;
    struct {
        uint32_t length;
        uint8_t type[4];
    } head;
    do {
        if (!read_exactly(stream, &head, sizeof head, error)) {
            return false;
        }
        uint32_t length = ntohl(head.length);
        if (memcmp(head.type, "IDAT", 4) == 0) {
            packed += length;
        } else if (length > MAX_PNG_CHUNK_BYTES) {
            return decoded(SPNG_ECHUNK_LIMITS, error);
        }
        if (packed > (2 * self->row_bytes + SLACK_A_ROW) * height + SLACK) {
            return error_bad_input(
                error, "the PNG is damaged: it has far more data than %u x %u pixels need", width,
                height);
        }
        if (!check_chunk(stream, head.type, length, error)) {
            return false;
        }
    } while (memcmp(head.type, "IEND", 4) != 0);
    return packed >= self->row_bytes * height / MAX_INFLATION ||
           error_bad_input(error, "the PNG is cut short: its data cannot hold %u x %u pixels",
                           width, height);
}

/* Leaves the stream where the decoder has it. A pipe can be read only once, and goes unchecked. */
static bool look_ahead(const picture *self, FILE *stream, cli_error *error)
{
    enum { SIGNATURE_BYTES = 8 };
    long place = ftell(stream);
    if (place < 0 || fseek(stream, SIGNATURE_BYTES, SEEK_SET) != 0) {
        return true;
    }
    return check_chunks(self, stream, error) &&
           (fseek(stream, place, SEEK_SET) == 0 || decoded(SPNG_IO_ERROR, error));
}

static bool read_header(picture *self, FILE *stream, terrain_data *into, cli_error *error)
{
    /* The decoder counts a chunk's keyword and its own bookkeeping too, and inflates into a buffer
     * that doubles: this much more lets the buffer reach the limit, and no further. */
    enum { CHUNK_ROOM = MAX_PNG_CHUNK_BYTES + 65536 };
    struct spng_ihdr *header = &self->header;
    if (!decoded(spng_set_chunk_limits(self->decoder, CHUNK_ROOM, CHUNK_ROOM), error) ||
        !decoded(spng_set_png_file(self->decoder, stream), error) ||
        !decoded(spng_get_ihdr(self->decoder, header), error) ||
        !terrain_set_size(into, header->width, header->height, error)) {
        return false;
    }

    self->channels = channels_of(header->color_type);
    self->row_bytes = ((size_t)header->width * self->channels * header->bit_depth + 7) / 8;
    if (!look_ahead(self, stream, error)) {
        return false;
    }
    return header->color_type != SPNG_COLOR_TYPE_INDEXED ||
           decoded(spng_get_plte(self->decoder, &self->palette), error);
}

static uint16_t sample_at(const picture *self, size_t index)
{
    uint32_t depth = self->header.bit_depth;
    if (depth == 16) {
        return ((const uint16_t *)(const void *)self->row)[index];
    }
    size_t bit = index * depth;
    return (uint16_t)((uint32_t)self->row[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1));
}

/* Stores pixel `index` of the decoded row as cell (x, y). Alpha is ignored. */
static bool take_pixel(picture *self, size_t index, uint32_t x, uint32_t y, cli_error *error)
{
    uint16_t red = sample_at(self, index * self->channels);
    uint16_t green = red;
    uint16_t blue = red;
    if (self->header.color_type == SPNG_COLOR_TYPE_INDEXED) {
        if (red >= self->palette.n_entries) {
            return error_bad_input(error, "the PNG is damaged: a pixel is not in its palette");
        }
        struct spng_plte_entry entry = self->palette.entries[red];
        red = entry.red;
        green = entry.green;
        blue = entry.blue;
    } else if (self->channels >= 3) {
        green = sample_at(self, index * self->channels + 1);
        blue = sample_at(self, index * self->channels + 2);
    }
    if (red != green || red != blue) {
        return error_bad_input(error,
                               "the PNG is in colour: pixel (%u, %u) is red %u, green %u, blue %u. "
                               "Export it as grey; heights packed into colours (Terrain-RGB) must "
                               "be decoded first",
                               x, y, red, green, blue);
    }
    if (red == 0) {
        return true; /* which leaves the memory of empty parts untouched */
    }
    size_t cell = (size_t)y * self->header.width + x;
    if (self->walls != NULL) {
        self->walls[cell] = 1;
    } else {
        self->heights[cell] = red;
    }
    return true;
}

static bool read_rows(picture *self, cli_error *error)
{
    int result = spng_decode_image(self->decoder, NULL, 0, SPNG_FMT_PNG, SPNG_DECODE_PROGRESSIVE);
    while (result == SPNG_OK) {
        struct spng_row_info row;
        if (!decoded(spng_get_row_info(self->decoder, &row), error)) {
            return false;
        }
        result = spng_decode_scanline(self->decoder, self->row, self->row_bytes);
        if (result != SPNG_OK && result != SPNG_EOI) {
            break;
        }
        bool interlaced = self->header.interlace_method != SPNG_INTERLACE_NONE;
        uint32_t x = interlaced ? pass_start[row.pass] : 0;
        uint32_t step = interlaced ? pass_step[row.pass] : 1;
        for (size_t index = 0; x < self->header.width; x += step) {
            if (!take_pixel(self, index++, x, row.row_num, error)) {
                return false;
            }
        }
    }
    /* The checksum of the last of the picture is only read with the chunks that follow it. */
    return decoded(result == SPNG_EOI ? spng_decode_chunks(self->decoder) : result, error);
}

static bool read_picture(picture *self, FILE *stream, bool as_walls, terrain_data *into,
                         cli_error *error)
{
    if (self->decoder == NULL) {
        return error_out_of_memory(error);
    }
    if (!read_header(self, stream, into, error)) {
        return false;
    }
    size_t cells = (size_t)into->width * into->height;
    if (as_walls) {
        self->walls = into->walls = calloc(cells, sizeof *into->walls);
    } else {
        self->heights = into->heights = calloc(cells, sizeof *into->heights);
    }
    self->row = malloc(self->row_bytes);
    if (self->row == NULL || (self->walls == NULL && self->heights == NULL)) {
        return error_out_of_memory(error);
    }
    return read_rows(self, error);
}

static bool read_png(FILE *stream, const char *name, bool as_walls, terrain_data *into,
                     cli_error *error)
{
    picture self = {.decoder = spng_ctx_new(0)};
    bool ok = read_picture(&self, stream, as_walls, into, error);
    free(self.row);
    spng_ctx_free(self.decoder);
    return ok || error_add_location(error, name, 0);
}

bool read_png_walls(FILE *stream, const char *name, terrain_data *into, cli_error *error)
{
    return read_png(stream, name, true, into, error);
}

bool read_png_heights(FILE *stream, const char *name, terrain_data *into, cli_error *error)
{
    return read_png(stream, name, false, into, error);
}
