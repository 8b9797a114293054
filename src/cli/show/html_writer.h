/* The page as a file: its markup, styles and script around a recording, which is deflated and
 * written in Base64 as it comes. Users' names are only ever in the recording, so none can be taken
 * for markup. */
#ifndef CLI_SHOW_HTML_WRITER_H
#define CLI_SHOW_HTML_WRITER_H

#include "cli/common/error.h"

#include <stdio.h>

#define ZLIB_CONST
#include <zlib.h>

/* Start from all zero, and end with document_free. The caller checks the stream for errors. */
typedef struct document {
    FILE *stream;
    z_stream deflater;
    uint8_t packed[57]; /* one line of Base64 */
} document;

bool document_begin(document *self, FILE *stream, cli_error *error);
void document_write(document *self, const uint8_t *bytes, size_t size);
void document_end(document *self);
void document_free(document *self);

#endif
