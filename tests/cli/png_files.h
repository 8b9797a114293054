/* Test helpers that write PNG files. */
#ifndef TESTS_CLI_PNG_FILES_H
#define TESTS_CLI_PNG_FILES_H

#include <spng.h>

/* Writes a PNG from rows in its own sample format. An indexed PNG gets a reversed palette, in which
 * index i is grey 255 - i, so a reader that ignores the palette fails. */
void write_png(const char *path, struct spng_ihdr header, const uint8_t *rows, size_t size);

/* Writes a PNG of one grey pixel, with a compressed text chunk that inflates to `text_bytes`. */
void write_png_with_text(const char *path, size_t text_bytes);

/* Inserts `count` equal chunks after the header of a PNG. */
void insert_png_chunks(const char *path, const char *type, const char *data, uint32_t size,
                       int count);

/* Rewrites the size in the header of a PNG, and corrects the checksum of the header. */
void overwrite_png_size(const char *path, uint32_t width, uint32_t height);

#endif
