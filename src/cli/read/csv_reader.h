/* Reads the rows of a CSV file in constant memory. The caller owns the stream. The reader owns the
 * text of the cells, which stays valid until the next row is read. */
#ifndef CLI_READ_CSV_READER_H
#define CLI_READ_CSV_READER_H

#include "cli/read/line_reader.h"

#include <csv.h>

typedef struct csv_reader {
    line_reader lines;
    struct csv_parser parser;
    char delimiter;

    /* These members describe the current row. Its cells are trimmed, and the caller may change
     * their text. `cell_count` exceeds MAX_TRACE_COLUMNS only after a failure. */
    uint64_t line; /* The row starts in this line. */
    char *cells[MAX_TRACE_COLUMNS];
    size_t cell_count;

    /* The callbacks of libcsv collect a row in these members. */
    bool row_complete;
    size_t buffer_used;
    char buffer[MAX_LINE_BYTES + 1];
} csv_reader;

void csv_reader_init(csv_reader *reader, FILE *stream);
void csv_reader_free(csv_reader *reader);

/* Splits the current line of `reader->lines` as one row, and keeps the delimiter for later rows.
 * The line is not changed, so the caller can try several delimiters on it. */
bool csv_reader_split_line(csv_reader *reader, char delimiter, cli_error *error);

/* Reads the next row that has a cell with text. csv_reader_split_line must have set the delimiter.
 * The error message names neither the file nor the line. */
read_result csv_reader_next(csv_reader *reader, cli_error *error);

#endif
