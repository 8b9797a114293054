/* Splits lines into cells. A row that contains a quote goes through libcsv. A fast path splits any
 * other row directly. */
#include "cli/read/csv_reader.h"

#include "platform/assert.h"

#include <string.h>

void csv_reader_init(csv_reader *reader, FILE *stream)
{
    line_reader_init(&reader->lines, stream);
    (void)csv_init(&reader->parser, 0); /* It fails only for a NULL parser. */
    reader->delimiter = '\0';
    reader->line = reader->cell_count = 0;
}

void csv_reader_free(csv_reader *reader)
{
    csv_free(&reader->parser);
}

/* A byte that passes this test cannot be part of any space that trim removes. */
static bool is_visible_ascii(char c)
{
    return (unsigned char)c > ' ' && (unsigned char)c < 0x80;
}

static void add_cell(csv_reader *reader, char *cell, size_t length)
{
    bool is_trimmed =
        length == 0 || (is_visible_ascii(cell[0]) && is_visible_ascii(cell[length - 1]));
    cell[length] = '\0';
    if (reader->cell_count < MAX_TRACE_COLUMNS) {
        reader->cells[reader->cell_count] = is_trimmed ? cell : trim(cell);
    }
    reader->cell_count++;
}

/* libcsv calls this function for each cell. A cell and its terminator take no more room than the
 * cell and its delimiter took in the file, so a row within the limit always fits the buffer. */
static void on_cell(void *text, size_t length, void *context)
{
    csv_reader *reader = context;
    SL_ASSERT(reader->buffer_used + length < sizeof reader->buffer);
    char *cell = reader->buffer + reader->buffer_used;
    if (length > 0) {
        memcpy(cell, text, length);
    }
    reader->buffer_used += length + 1;
    add_cell(reader, cell, length);
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    ((csv_reader *)context)->row_complete = true;
}

static void begin_row(csv_reader *reader)
{
    reader->cell_count = reader->buffer_used = 0;
    reader->row_complete = false;
    reader->line = reader->lines.number;
}

/* libcsv ends a row only at a line ending, so one is put back for the duration of the call. */
static bool feed_line_to_libcsv(csv_reader *reader, cli_error *error)
{
    line_reader *lines = &reader->lines;
    size_t length = lines->length + 1;
    lines->text[lines->length] = '\n';
    size_t parsed = csv_parse(&reader->parser, lines->text, length, on_cell, on_row, reader);
    lines->text[lines->length] = '\0';
    return parsed == length || error_out_of_memory(error);
}

static bool check_column_limit(const csv_reader *reader, cli_error *error)
{
    return reader->cell_count <= MAX_TRACE_COLUMNS ||
           error_bad_input(error, "more than the limit of %d columns", MAX_TRACE_COLUMNS);
}

bool csv_reader_split_line(csv_reader *reader, char delimiter, cli_error *error)
{
    reader->delimiter = delimiter;
    csv_set_delim(&reader->parser, (unsigned char)delimiter);
    begin_row(reader);
    bool ok = feed_line_to_libcsv(reader, error);
    /* The line may be free text above the header, with an unclosed quote, so the parser's state is
     * reset. */
    (void)csv_fini(&reader->parser, NULL, NULL, NULL);
    return ok && check_column_limit(reader, error);
}

/* Parses a row with libcsv. A quoted cell may contain line endings, so the row may span lines. */
static bool read_quoted_row(csv_reader *reader, cli_error *error)
{
    size_t bytes = reader->lines.length;
    while (feed_line_to_libcsv(reader, error)) {
        if (reader->row_complete) {
            return check_column_limit(reader, error);
        }
        read_result result = line_reader_next(&reader->lines, error);
        if (result == READ_FAILED) {
            return false;
        }
        if (result == READ_END) {
            return error_bad_input(error, "a quote is never closed");
        }
        bytes += reader->lines.length + 1;
        if (bytes > MAX_LINE_BYTES) {
            return error_bad_input(
                error, "a quote is not closed within the limit of %d bytes a row", MAX_LINE_BYTES);
        }
    }
    return false;
}

/* This fast path splits a line without quotes in place, at each delimiter. It gives the same cells
 * as libcsv, in much less time. */
static bool split_unquoted_row(csv_reader *reader, cli_error *error)
{
    char *cell = reader->lines.text;
    const char *end = cell + reader->lines.length;
    while (cell <= end) {
        size_t length = (size_t)(strchrnul(cell, reader->delimiter) - cell);
        add_cell(reader, cell, length);
        cell += length + 1;
    }
    return check_column_limit(reader, error);
}

static bool row_is_empty(const csv_reader *reader)
{
    for (size_t i = 0; i < reader->cell_count; i++) {
        if (reader->cells[i][0] != '\0') {
            return false;
        }
    }
    return true;
}

read_result csv_reader_next(csv_reader *reader, cli_error *error)
{
    SL_ASSERT(reader->delimiter != '\0');
    for (;;) {
        read_result result = line_reader_next(&reader->lines, error);
        begin_row(reader);
        if (result != READ_OK) {
            return result;
        }
        bool has_quotes = memchr(reader->lines.text, '"', reader->lines.length) != NULL;
        if (has_quotes ? !read_quoted_row(reader, error) : !split_unquoted_row(reader, error)) {
            return READ_FAILED;
        }
        if (!row_is_empty(reader)) {
            return READ_OK;
        }
    }
}
