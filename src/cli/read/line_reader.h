/* A text file, line by line, in constant memory. Lines end with LF, CRLF or CR, and a UTF-8
 * byte-order mark is dropped. */
#ifndef CLI_READ_LINE_READER_H
#define CLI_READ_LINE_READER_H

#include "cli/common/error.h"
#include "cli/read/limits.h"

#include <stdio.h>

typedef enum read_result { READ_FAILED, READ_END, READ_OK } read_result;

typedef struct line_reader {
    FILE *stream;
    uint64_t number;     /* of the last line that was begun, from 1 */
    uint64_t bytes_read; /* taken so far */
    bool after_return;
    bool unterminated; /* the file ended where the line end should be */
    size_t length;
    char text[MAX_LINE_BYTES + 1]; /* without its line end; the caller may change it */
} line_reader;

void line_reader_init(line_reader *self, FILE *stream);

/* The message names neither the file nor the line. */
read_result line_reader_next(line_reader *self, cli_error *error);

/* Cuts off spaces, tabs and no-break spaces at both ends, in place. */
char *trim(char *text);

/* Opens a file to read. The message names it. */
FILE *input_open(const char *path, cli_error *error);

#endif
