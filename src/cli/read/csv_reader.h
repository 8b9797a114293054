/* The rows of a CSV file, in constant memory. */
#ifndef CLI_READ_CSV_READER_H
#define CLI_READ_CSV_READER_H

#include "cli/read/line_reader.h"

#include <csv.h>

typedef struct csv_reader {
    line_reader lines;
    struct csv_parser parser;
    char delimiter;
    uint64_t line;                  /* where the row starts */
    char *cells[MAX_TRACE_COLUMNS]; /* trimmed; the caller may change their text */
    size_t count;                   /* may be past the limit, and then the rest are not kept */
    bool complete;
    size_t used;
    char text[MAX_LINE_BYTES + 1];
} csv_reader;

void csv_reader_init(csv_reader *self, FILE *stream);
void csv_reader_free(csv_reader *self);

/* Splits the line that `input` is at, on its own, and makes that the delimiter from here on. */
bool csv_reader_split_line(csv_reader *self, char delimiter, cli_error *error);

/* The next row that is not empty. The message names neither the file nor the line. */
read_result csv_reader_next(csv_reader *self, cli_error *error);

#endif
