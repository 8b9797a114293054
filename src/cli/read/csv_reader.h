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

/* With `literal_quotes`, a quote is text like any other character. */
void csv_reader_init(csv_reader *reader, FILE *stream, bool literal_quotes);
void csv_reader_free(csv_reader *reader);

typedef enum csv_row_state {
    CSV_ROW_FAILED, /* Only this state sets the error. */
    CSV_ROW_COMPLETE,
    CSV_ROW_OPEN,       /* The text ends inside a quoted cell. The cells before it are stored. */
    CSV_ROW_STRAY_QUOTE /* A quoted cell spans lines, and then does not end as a cell must. */
} csv_row_state;

/* Splits a text of at most MAX_LINE_BYTES as one row, and keeps the delimiter for later rows. Any
 * line ending in the text must be inside quotes. The caller can try several delimiters on it. */
csv_row_state csv_reader_split(csv_reader *reader, const char *text, char delimiter,
                               cli_error *error);

/* Reads the next row that has a cell with text. csv_reader_split must have set the delimiter. The
 * error message names neither the file nor the line. */
read_result csv_reader_next(csv_reader *reader, cli_error *error);

/* Returns the number of cells in the current row, up to the last that has text. */
size_t csv_reader_used_cells(const csv_reader *reader);

/* A message about a quote ends with this advice. */
#define LITERAL_QUOTES_ADVICE "; if the file's quotes are only text, give --literal-quotes"

#endif
