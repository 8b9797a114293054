/* A text file, line by line, in constant memory. Lines end with LF, CRLF or CR, and a UTF-8
 * byte-order mark is dropped. */
#ifndef CLI_READ_LINES_H
#define CLI_READ_LINES_H

#include "cli/common/problem.h"
#include "cli/read/limits.h"

#include <stdio.h>

typedef enum read_result { READ_FAILED, READ_END, READ_OK } read_result;

typedef struct lines {
    FILE *stream;
    uint64_t number; /* of the last line that was begun, from 1 */
    uint64_t bytes;  /* taken so far */
    bool after_return;
    bool unterminated; /* the file ended where the line end should be */
    size_t length;
    char text[MAX_LINE_BYTES + 1]; /* without its line end; the caller may change it */
} lines;

void lines_start(lines *self, FILE *stream);

/* The message names neither the file nor the line. */
read_result lines_next(lines *self, problem *why);

/* Cuts off spaces, tabs and no-break spaces at both ends, in place. */
char *trim(char *text);

/* Opens a file to read. The message names it. */
FILE *input_open(const char *path, problem *why);

#endif
