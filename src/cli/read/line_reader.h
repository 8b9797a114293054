/* Reads a UTF-8 text file line by line, in constant memory. A line may end with LF, CRLF or CR, and
 * a byte-order mark is dropped. The caller owns the stream, and the reader allocates nothing. */
#ifndef CLI_READ_LINE_READER_H
#define CLI_READ_LINE_READER_H

#include "cli/common/error.h"
#include "cli/read/limits.h"

#include <stdio.h>

/* Every streaming reader returns this result. Only READ_FAILED sets the error. */
typedef enum read_result { READ_FAILED, READ_END, READ_OK } read_result;

typedef struct line_reader {
    FILE *stream;
    uint64_t number; /* The first line is number 1. After a failure this is the faulty line. */
    bool after_carriage_return; /* The last line ended with CR, so an LF may still follow. */
    bool unterminated;          /* The file ended in this line, without a line ending. */
    /* The current line is stored without its line ending. The caller may change the text. */
    size_t length;
    char text[MAX_LINE_BYTES + 1];
} line_reader;

void line_reader_init(line_reader *reader, FILE *stream);

/* Reads the next line into `reader->text`. The error message names neither the file nor the
 * line. */
read_result line_reader_next(line_reader *reader, cli_error *error);

/* Removes spaces, tabs and no-break spaces from both ends in place, and returns the new start. */
char *trim(char *text);

/* Opens a file for reading, or returns NULL with an error that names it. The caller closes it. */
FILE *input_open(const char *path, cli_error *error);

#endif
