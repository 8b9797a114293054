/* Reads walls or heights from a grey PNG with libspng. Any colour type, bit depth and interlacing
 * is accepted, provided that every pixel is grey. Samples are used as they are stored, with no
 * gamma correction or scaling. */
#include "cli/read/limits.h"
#include "cli/read/terrain_formats.h"
#include "platform/assert.h"

#include <ctype.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>

/* An interlaced PNG has seven passes. These tables give the first column of each pass, and the step
 * between its columns. */
static const uint8_t adam7_first_x[7] = {0, 4, 0, 2, 0, 1, 0};
static const uint8_t adam7_x_step[7] = {8, 8, 4, 4, 2, 2, 1};

typedef struct png_reader {
    spng_ctx *decoder;
    FILE *stream;
    bool as_walls;
    size_t metadata_chunks; /* This many have been read so far. */
    struct spng_ihdr header;
    struct spng_plte palette;
    struct spng_trns palette_alpha;
    uint32_t channels;
    size_t row_bytes;
    uint8_t *row; /* This buffer holds one decoded row. */
    /* The samples are stored in one of these two layers, which the terrain owns. Both are NULL
     * while the file is only being validated. */
    uint8_t *walls;
    uint16_t *heights;
    /* These count the stored pixels that are not black, and those that are wholly transparent. */
    size_t lit_pixels, transparent_pixels;
} png_reader;

/* Returns true for SPNG_OK, and turns any other result of libspng into an error. */
static bool check_spng(int result, cli_error *error)
{
    if (result == SPNG_OK) {
        return true;
    }
    if (result == SPNG_EMEM) {
        return error_out_of_memory(error);
    }
    if (result == SPNG_IO_EOF) {
        return error_bad_input(error, "the PNG is cut short");
    }
    if (result == SPNG_ESIGNATURE) {
        return error_bad_input(error, "not a PNG");
    }
    return error_bad_input(error, "the PNG is damaged: %s", spng_strerror(result));
}

static uint32_t channel_count(uint8_t color_type)
{
    switch (color_type) {
    case SPNG_COLOR_TYPE_GRAYSCALE_ALPHA: return 2;
    case SPNG_COLOR_TYPE_TRUECOLOR: return 3;
    case SPNG_COLOR_TYPE_TRUECOLOR_ALPHA: return 4;
    default: return 1;
    }
}

/* libspng reads the file through this function, and reads the header of each chunk in one call. Its
 * version 0.7.3 fails on an eXIf chunk that is empty, so such a chunk is passed over. */
static int read_for_spng(spng_ctx *decoder, void *context, void *bytes, size_t size)
{
    static const uint8_t empty_exif[] = {0, 0, 0, 0, 'e', 'X', 'I', 'f'};
    png_reader *png = context;
    bool is_header = size == sizeof empty_exif;
    uint32_t checksum = 0;
    (void)decoder;
    do {
        if (fread(bytes, 1, size, png->stream) != size) {
            return feof(png->stream) ? SPNG_IO_EOF : SPNG_IO_ERROR;
        }
    } while (is_header && memcmp(bytes, empty_exif, size) == 0 &&
             fread(&checksum, sizeof checksum, 1, png->stream) == 1);
    /* The type of a chunk of metadata starts with a small letter. */
    png->metadata_chunks += is_header && islower(((const uint8_t *)bytes)[4]);
    return SPNG_OK;
}

/* Reads the chunks before the image data, or those after it. libspng gives one result for both of
 * its limits, so the count of chunks tells them apart. It overlooks a file that ends within its
 * final checksum, so the stream is asked too. */
static bool read_chunks(png_reader *png, cli_error *error)
{
    int result = spng_decode_chunks(png->decoder);
    if (result != SPNG_ECHUNK_LIMITS) {
        return check_spng(feof(png->stream) ? SPNG_IO_EOF : result, error);
    }
    if (png->metadata_chunks > MAX_PNG_CHUNKS) {
        return error_bad_input(error,
                               "the PNG has more than %d chunks of text or other metadata, which "
                               "is libspng's limit; export it without metadata",
                               MAX_PNG_CHUNKS);
    }
    return error_bad_input(
        error, "the PNG's metadata is past the limit of %d bytes; export it without metadata",
        MAX_PNG_CHUNK_BYTES);
}

static bool set_terrain_size(const png_reader *png, terrain_data *terrain, cli_error *error)
{
    const struct spng_ihdr *header = &png->header;
    return png->as_walls
               ? terrain_set_size(terrain, header->width, header->height, error)
               : terrain_set_size_of_heights(terrain, header->width, header->height, error);
}

/* Creates the decoder, reads the chunks before the image data, and sets the terrain's size. The
 * caller must call close_decoder, also after a failure. */
static bool open_decoder(png_reader *png, terrain_data *terrain, cli_error *error)
{
    /* libspng counts a chunk's keyword and its own bookkeeping against the limit, and inflates into
     * a buffer that doubles. This margin lets the buffer reach MAX_PNG_CHUNK_BYTES, but not double
     * again. */
    enum { CHUNK_LIMIT = MAX_PNG_CHUNK_BYTES + 65536 };
    png->decoder = spng_ctx_new(0);
    if (png->decoder == NULL) {
        return error_out_of_memory(error);
    }
    struct spng_ihdr *header = &png->header;
    if (!check_spng(spng_set_chunk_limits(png->decoder, CHUNK_LIMIT, CHUNK_LIMIT), error) ||
        !check_spng(spng_set_png_stream(png->decoder, read_for_spng, png), error) ||
        !check_spng(spng_get_ihdr(png->decoder, header), error) ||
        !set_terrain_size(png, terrain, error) || !read_chunks(png, error)) {
        return false;
    }

    png->channels = channel_count(header->color_type);
    png->row_bytes = ((size_t)header->width * png->channels * header->bit_depth + 7) / 8;
    png->row = malloc(png->row_bytes);
    if (png->row == NULL) {
        return error_out_of_memory(error);
    }
    (void)spng_get_trns(png->decoder, &png->palette_alpha); /* Most files have no such chunk. */
    return header->color_type != SPNG_COLOR_TYPE_INDEXED ||
           check_spng(spng_get_plte(png->decoder, &png->palette), error);
}

static void close_decoder(png_reader *png)
{
    free(png->row);
    spng_ctx_free(png->decoder);
}

/* Returns one sample of the decoded row. libspng gives 16-bit samples in the byte order of the
 * host, and packs samples of under 8 bits with the first in the high bits. */
static uint16_t sample_at(const png_reader *png, size_t index)
{
    uint32_t depth = png->header.bit_depth;
    if (depth == 16) {
        return ((const uint16_t *)(const void *)png->row)[index];
    }
    size_t bit = index * depth;
    return (uint16_t)((uint32_t)png->row[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1));
}

static bool is_transparent(const png_reader *png, size_t index)
{
    if (png->header.color_type == SPNG_COLOR_TYPE_INDEXED) {
        uint16_t entry = sample_at(png, index);
        return entry < png->palette_alpha.n_type3_entries &&
               png->palette_alpha.type3_alpha[entry] == 0;
    }
    return png->channels % 2 == 0 && sample_at(png, (index + 1) * png->channels - 1) == 0;
}

/* Stores pixel `index` of the decoded row as cell (x, y). Alpha does not change its value. */
static bool store_pixel(png_reader *png, size_t index, uint32_t x, uint32_t y, cli_error *error)
{
    uint16_t red = sample_at(png, index * png->channels);
    uint16_t green = red;
    uint16_t blue = red;
    if (png->header.color_type == SPNG_COLOR_TYPE_INDEXED) {
        if (red >= png->palette.n_entries) {
            return error_bad_input(error, "the PNG is damaged: a pixel is not in its palette");
        }
        struct spng_plte_entry entry = png->palette.entries[red];
        red = entry.red;
        green = entry.green;
        blue = entry.blue;
    } else if (png->channels >= 3) {
        green = sample_at(png, index * png->channels + 1);
        blue = sample_at(png, index * png->channels + 2);
    }
    if (red != green || red != blue) {
        return error_bad_input(error,
                               "the PNG is in colour: pixel (%u, %u) is red %u, green %u, blue %u. "
                               "Export it as grey; heights packed into colours (Terrain-RGB) must "
                               "be decoded first",
                               x, y, red, green, blue);
    }
    png->lit_pixels += red != 0;
    png->transparent_pixels += is_transparent(png, index);
    /* The layer starts as zero. Skipping zeros leaves the pages of empty regions uncommitted. */
    if (red == 0) {
        return true;
    }
    SL_ASSERT(x < png->header.width && y < png->header.height);
    size_t cell = (size_t)y * png->header.width + x;
    if (png->walls != NULL) {
        png->walls[cell] = 1;
    } else {
        png->heights[cell] = red;
    }
    return true;
}

static bool store_row(png_reader *png, struct spng_row_info row, cli_error *error)
{
    bool interlaced = png->header.interlace_method != SPNG_INTERLACE_NONE;
    uint32_t x = interlaced ? adam7_first_x[row.pass] : 0;
    uint32_t step = interlaced ? adam7_x_step[row.pass] : 1;
    for (size_t index = 0; x < png->header.width; x += step) {
        if (!store_pixel(png, index++, x, row.row_num, error)) {
            return false;
        }
    }
    return true;
}

/* Decodes the image one row at a time, and stores the rows if the reader has a layer. */
static bool decode_rows(png_reader *png, cli_error *error)
{
    bool has_layer = png->walls != NULL || png->heights != NULL;
    int result = spng_decode_image(png->decoder, NULL, 0, SPNG_FMT_PNG, SPNG_DECODE_PROGRESSIVE);
    while (result == SPNG_OK) {
        struct spng_row_info row;
        if (!check_spng(spng_get_row_info(png->decoder, &row), error)) {
            return false;
        }
        /* The last row is returned with SPNG_EOI, which means "end of image". */
        result = spng_decode_scanline(png->decoder, png->row, png->row_bytes);
        if (has_layer && (result == SPNG_OK || result == SPNG_EOI) && !store_row(png, row, error)) {
            return false;
        }
    }
    if (result == SPNG_EIDAT_TOO_SHORT) {
        return error_bad_input(error, "the PNG is cut short: its data cannot hold %u x %u pixels",
                               png->header.width, png->header.height);
    }
    return result == SPNG_EOI || check_spng(result, error);
}

/* libspng silently skips image data after the last row. Far too much of it means that the size in
 * the header is wrong, so the rows are wrong too. */
static bool check_data_size(const png_reader *png, long data_bytes, cli_error *error)
{
    enum { MARGIN_PER_ROW = 64, MARGIN = 4096 };
    uint64_t max_bytes = (2 * png->row_bytes + MARGIN_PER_ROW) * png->header.height + MARGIN;
    return (uint64_t)data_bytes <= max_bytes ||
           error_bad_input(error,
                           "the PNG is damaged: it has far more data than %u x %u pixels need",
                           png->header.width, png->header.height);
}

/* Decodes the whole file without storing it, and rewinds the stream. A damaged file is thus refused
 * before its layer is allocated, which can take 512 MB. A pipe cannot be rewound, so it is not
 * validated. libspng verifies the checksum of the last image chunk only with the chunks after it.
 */
static bool validate_png(FILE *stream, bool as_walls, terrain_data *terrain, cli_error *error)
{
    long file_start = ftell(stream);
    if (file_start < 0) {
        return true;
    }
    png_reader png = {.stream = stream, .as_walls = as_walls};
    bool ok = open_decoder(&png, terrain, error);
    long data_start = ftell(stream);
    ok = ok && decode_rows(&png, error) &&
         check_data_size(&png, ftell(stream) - data_start, error) && read_chunks(&png, error);
    close_decoder(&png);
    return ok && (fseek(stream, file_start, SEEK_SET) == 0 || check_spng(SPNG_IO_ERROR, error));
}

static bool allocate_layer(png_reader *png, terrain_data *terrain, cli_error *error)
{
    size_t cells = (size_t)png->header.width * png->header.height;
    SL_ASSERT(cells > 0);
    if (png->as_walls) {
        SL_ASSERT(terrain->walls == NULL);
        png->walls = terrain->walls = calloc(cells, sizeof *terrain->walls);
    } else {
        SL_ASSERT(terrain->heights == NULL);
        png->heights = terrain->heights = calloc(cells, sizeof *terrain->heights);
    }
    return png->walls != NULL || png->heights != NULL || error_out_of_memory(error);
}

/* Refuses walls that are drawn in one colour on a transparent background, which without their alpha
 * would be no walls or nothing but walls. */
static bool check_not_drawn_in_alpha(const png_reader *png, cli_error *error)
{
    size_t pixels = (size_t)png->header.width * png->header.height;
    return png->lit_pixels % pixels != 0 || png->transparent_pixels % pixels == 0 ||
           error_bad_input(error,
                           "only transparency tells its cells apart, and so %s is a wall. Export "
                           "white walls on black, or give --ignore-alpha",
                           png->lit_pixels == 0 ? "none" : "each");
}

static bool read_png(FILE *stream, const char *name, bool as_walls, bool ignore_alpha,
                     terrain_data *terrain, cli_error *error)
{
    png_reader png = {.stream = stream, .as_walls = as_walls};
    bool ok = validate_png(stream, as_walls, terrain, error) &&
              open_decoder(&png, terrain, error) && allocate_layer(&png, terrain, error) &&
              decode_rows(&png, error) && read_chunks(&png, error) &&
              (ignore_alpha || check_not_drawn_in_alpha(&png, error));
    close_decoder(&png);
    if (ok && !as_walls) {
        terrain_average_corners(terrain, png.header.width);
    }
    return ok || error_add_location(error, name, 0);
}

bool read_png_walls(FILE *stream, const char *name, bool ignore_alpha, terrain_data *terrain,
                    cli_error *error)
{
    return read_png(stream, name, true, ignore_alpha, terrain, error);
}

bool read_png_heights(FILE *stream, const char *name, terrain_data *terrain, cli_error *error)
{
    return read_png(stream, name, false, true, terrain, error);
}
