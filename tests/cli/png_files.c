/* Encodes PNG files for the tests with libspng. */
#include "cli/png_files.h"

#include "cli/shell.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void encode(const char *path, struct spng_ihdr header, const uint8_t *rows, size_t size,
                   struct spng_text *text)
{
    FILE *file = create_file(path);
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    assert_int_equal(spng_set_png_file(encoder, file), 0);
    assert_int_equal(spng_set_ihdr(encoder, &header), 0);
    assert_int_equal(spng_set_gama(encoder, 1.0), 0);
    if (header.color_type == SPNG_COLOR_TYPE_INDEXED) {
        struct spng_plte palette = {.n_entries = 1U << header.bit_depth};
        for (uint32_t i = 0; i < palette.n_entries; i++) {
            uint8_t grey = (uint8_t)(255 - i);
            palette.entries[i] = (struct spng_plte_entry){grey, grey, grey, 255};
        }
        assert_int_equal(spng_set_plte(encoder, &palette), 0);
    }
    if (text != NULL) {
        assert_int_equal(spng_set_text(encoder, text, 1), 0);
    }
    assert_int_equal(spng_encode_image(encoder, rows, size, SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE), 0);
    spng_ctx_free(encoder);
    fclose(file);
}

void write_png(const char *path, struct spng_ihdr header, const uint8_t *rows, size_t size)
{
    encode(path, header, rows, size, NULL);
}

void write_png_with_text(const char *path, size_t text_bytes)
{
    struct spng_text text = {.keyword = "Comment",
                             .type = SPNG_ZTXT,
                             .length = text_bytes,
                             .text = memset(zeroed(text_bytes + 1, 1), 'a', text_bytes)};
    encode(path, (struct spng_ihdr){.width = 1, .height = 1, .bit_depth = 8}, (uint8_t[]){0}, 1,
           &text);
    free(text.text);
}

void insert_png_chunks(const char *path, const char *type, const char *data, uint32_t size,
                       int count)
{
    enum { HEADER_END = 33 };
    uint8_t old[1024];
    FILE *file = fopen(path, "r+b");
    size_t old_size = fread(old, 1, sizeof old, file);
    assert_in_range(old_size, HEADER_END, sizeof old - 1);
    assert_int_equal(fseek(file, HEADER_END, SEEK_SET), 0);
    uLong checksum = crc32(crc32(0, (const Bytef *)type, 4), (const Bytef *)data, size);
    for (int i = 0; i < count; i++) {
        fwrite((uint32_t[]){htonl(size)}, 4, 1, file);
        fwrite(type, 4, 1, file);
        fwrite(data, 1, size, file);
        fwrite((uint32_t[]){htonl((uint32_t)checksum)}, 4, 1, file);
    }
    fwrite(old + HEADER_END, 1, old_size - HEADER_END, file);
    fclose(file);
}

void overwrite_png_size(const char *path, uint32_t width, uint32_t height)
{
    /* These are offsets in the file: of the fields of the IHDR chunk, and of its end. */
    enum { TYPE = 12, SIZE = 16, CRC = 29, END = 33 };
    uint8_t start[END];
    FILE *file = fopen(path, "r+b");
    assert_int_equal(fread(start, 1, END, file), END);
    memcpy(start + SIZE, (uint32_t[]){htonl(width), htonl(height)}, 8);
    memcpy(start + CRC, (uint32_t[]){htonl((uint32_t)crc32(0, start + TYPE, CRC - TYPE))}, 4);
    rewind(file);
    fwrite(start, 1, END, file);
    fclose(file);
}
