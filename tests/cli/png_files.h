/* PNG files for tests. */
#ifndef TESTS_CLI_PNG_FILES_H
#define TESTS_CLI_PNG_FILES_H

#include <spng.h>

/* `rows` are as the PNG stores them. A palette runs backwards: index i is grey 255 - i. */
void write_png(const char *path, struct spng_ihdr header, const uint8_t *rows, size_t size);

/* One grey pixel, and a compressed text that inflates to that many bytes. */
void write_png_with_text(const char *path, size_t text_bytes);

/* Rewrites the size in a PNG's header, with a checksum to match. */
void overwrite_png_size(const char *path, uint32_t width, uint32_t height);

#endif
