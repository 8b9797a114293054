/* The rows of a CSV file, in constant memory. */
#ifndef CLI_READ_ROWS_H
#define CLI_READ_ROWS_H

#include "cli/read/lines.h"

#include <csv.h>

typedef struct rows {
    lines input;
    struct csv_parser parser;
    char delimiter;
    uint64_t line;                  /* where the row starts */
    char *cells[MAX_TRACE_COLUMNS]; /* trimmed; the caller may change their text */
    size_t count;                   /* may be past the limit, and then the rest are not kept */
    bool complete;
    size_t used;
    char text[MAX_LINE_BYTES + 1];
} rows;

void rows_start(rows *self, FILE *stream);
void rows_free(rows *self);

/* Splits the line that `input` is at, on its own, and makes that the delimiter from here on. */
bool rows_split_line(rows *self, char delimiter, problem *why);

/* The next row that is not empty. The message names neither the file nor the line. */
read_result rows_next(rows *self, problem *why);

#endif
