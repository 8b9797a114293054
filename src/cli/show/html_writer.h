/* Writes the HTML page: its markup, styles and script around the page data. The data is
 * compressed with zlib and encoded in Base64 as it arrives. Names from the user's files appear only
 * inside the data, so a browser can never take one for markup. */
#ifndef CLI_SHOW_HTML_WRITER_H
#define CLI_SHOW_HTML_WRITER_H

#include "cli/common/error.h"

#include <stdio.h>

#define ZLIB_CONST
#include <zlib.h>

/* A writer starts as all zero, and ends with html_writer_free. It borrows the stream, and the
 * caller checks the stream for errors. */
typedef struct html_writer {
    FILE *stream;
    z_stream deflater;
    uint8_t compressed[57]; /* These compressed bytes make one line of Base64. */
} html_writer;

/* Writes the part of the page that comes before the data. */
bool html_writer_begin(html_writer *writer, FILE *stream, cli_error *error);

/* Appends bytes to the data. */
void html_writer_write(html_writer *writer, const uint8_t *bytes, size_t size);

/* Ends the data, and writes the rest of the page. */
void html_writer_end(html_writer *writer);

void html_writer_free(html_writer *writer);

#endif
