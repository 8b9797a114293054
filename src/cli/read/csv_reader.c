/* Splits lines into cells with libcsv. */
#include "cli/read/csv_reader.h"

#include "platform/assert.h"

#include <string.h>

void csv_reader_init(csv_reader *reader, FILE *stream, bool literal_quotes)
{
    line_reader_init(&reader->lines, stream);
    (void)csv_init(&reader->parser, CSV_STRICT | CSV_REPALL_NL); /* Only NULL makes it fail. */
    csv_set_quote(&reader->parser, literal_quotes ? '\0' : CSV_QUOTE);
    reader->delimiter = '\0';
    reader->line = reader->cell_count = 0;
}

void csv_reader_free(csv_reader *reader)
{
    csv_free(&reader->parser);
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
    cell[length] = '\0';
    if (reader->cell_count < MAX_TRACE_COLUMNS) {
        reader->cells[reader->cell_count] = trim(cell);
    }
    reader->cell_count++;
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

static bool feed(csv_reader *reader, const char *start, const char *end)
{
    size_t length = (size_t)(end - start);
    return csv_parse(&reader->parser, start, length, on_cell, on_row, reader) == length;
}

static void drop_unfinished_cell(csv_reader *reader)
{
    (void)csv_fini(&reader->parser, NULL, NULL, NULL);
}

/* Starts the current cell again, with every byte of it as text. No text has a zero byte, so that
 * byte turns the quote and the delimiter off. */
static bool feed_as_text(csv_reader *reader, const char *start, const char *end)
{
    drop_unfinished_cell(reader);
    csv_set_quote(&reader->parser, '\0');
    csv_set_delim(&reader->parser, '\0');
    bool ok = feed(reader, start, end);
    csv_set_quote(&reader->parser, CSV_QUOTE);
    csv_set_delim(&reader->parser, (unsigned char)reader->delimiter);
    return ok;
}

/* Parses a text and a line ending. A cell whose quotes break the rules of CSV, such as `5" gun` or
 * `"Big" Bertha`, is text up to the next delimiter. libcsv's lenient mode would instead take the
 * rows after it into the cell. The text goes in one delimiter at a time, so that the start of the
 * cell is known when libcsv's strict mode refuses it. */
static csv_row_state parse_text(csv_reader *reader, const char *text, bool inside_quotes,
                                cli_error *error)
{
    const char *cell = inside_quotes ? NULL : text;
    for (const char *start = text, *end = NULL; end == NULL || *end != '\0'; start = end + 1) {
        end = strchrnul(start, reader->delimiter);
        bool ok = feed(reader, start, end);
        if (!ok && csv_error(&reader->parser) == CSV_EPARSE) {
            if (cell == NULL || memchr(cell, '\n', (size_t)(end - cell)) != NULL) {
                return CSV_ROW_STRAY_QUOTE;
            }
            ok = feed_as_text(reader, cell, end);
        }
        size_t cells_before = reader->cell_count;
        const char *terminator = *end != '\0' ? end : "\n";
        if (!ok || !feed(reader, terminator, terminator + 1)) {
            error_out_of_memory(error);
            return CSV_ROW_FAILED;
        }
        cell = reader->cell_count > cells_before ? end + 1 : cell;
    }
    if (reader->cell_count > MAX_TRACE_COLUMNS) {
        error_bad_input(error, "more than the limit of %d columns", MAX_TRACE_COLUMNS);
        return CSV_ROW_FAILED;
    }
    return reader->row_complete ? CSV_ROW_COMPLETE : CSV_ROW_OPEN;
}

csv_row_state csv_reader_split(csv_reader *reader, const char *text, char delimiter,
                               cli_error *error)
{
    reader->delimiter = delimiter;
    csv_set_delim(&reader->parser, (unsigned char)delimiter);
    begin_row(reader);
    csv_row_state state = parse_text(reader, text, false, error);
    drop_unfinished_cell(reader);
    return state;
}

/* Parses the row that starts in the current line. A quoted cell may contain line endings, so the
 * row may span lines. */
static bool read_row(csv_reader *reader, cli_error *error)
{
    line_reader *lines = &reader->lines;
    size_t bytes = lines->length;
    csv_row_state state = parse_text(reader, lines->text, false, error);
    while (state == CSV_ROW_OPEN) {
        read_result result = line_reader_next(lines, error);
        if (result == READ_FAILED) {
            return false;
        }
        if (result == READ_END) {
            return error_bad_input(error, "a quote is never closed" LITERAL_QUOTES_ADVICE);
        }
        bytes += lines->length + 1;
        if (bytes > MAX_LINE_BYTES) {
            return error_bad_input(
                error,
                "a quote is not closed within the limit of %d bytes a row" LITERAL_QUOTES_ADVICE,
                MAX_LINE_BYTES);
        }
        state = parse_text(reader, lines->text, true, error);
    }
    if (state == CSV_ROW_STRAY_QUOTE) {
        return error_bad_input(error,
                               "a quote opens a cell, but the next one, in line %llu, does not end "
                               "it" LITERAL_QUOTES_ADVICE,
                               (unsigned long long)lines->number);
    }
    return state == CSV_ROW_COMPLETE;
}

size_t csv_reader_used_cells(const csv_reader *reader)
{
    size_t count = reader->cell_count;
    while (count > 0 && reader->cells[count - 1][0] == '\0') {
        count--;
    }
    return count;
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
        if (!read_row(reader, error)) {
            return READ_FAILED;
        }
        if (csv_reader_used_cells(reader) > 0) {
            return READ_OK;
        }
    }
}
