#include "cli/read/csv_reader.h"

#include <string.h>

void csv_reader_init(csv_reader *self, FILE *stream)
{
    line_reader_init(&self->lines, stream);
    (void)csv_init(&self->parser, 0); /* fails only for NULL */
    self->line = self->count = 0;
}

void csv_reader_free(csv_reader *self)
{
    csv_free(&self->parser);
}

/* Whether the byte is sure to be no part of a space of any kind. */
static bool is_ink(char c)
{
    return (unsigned char)c > ' ' && (unsigned char)c < 0x80;
}

static void add_cell(csv_reader *self, char *cell, size_t length)
{
    bool bare = length == 0 || (is_ink(cell[0]) && is_ink(cell[length - 1]));
    cell[length] = '\0';
    if (self->count < MAX_TRACE_COLUMNS) {
        self->cells[self->count] = bare ? cell : trim(cell);
    }
    self->count++;
}

/* A cell and its end take no more room than it and its delimiter did, so a row within the limit
 * always fits. */
static void on_cell(void *text, size_t length, void *context)
{
    csv_reader *self = context;
    char *cell = self->text + self->used;
    if (length > 0) {
        memcpy(cell, text, length);
    }
    self->used += length + 1;
    add_cell(self, cell, length);
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    ((csv_reader *)context)->complete = true;
}

static void begin_row(csv_reader *self)
{
    self->count = self->used = 0;
    self->complete = false;
    self->line = self->lines.number;
}

static bool parse_line(csv_reader *self, cli_error *error)
{
    line_reader *input = &self->lines;
    size_t length = input->length + 1;
    input->text[input->length] = '\n';
    size_t parsed = csv_parse(&self->parser, input->text, length, on_cell, on_row, self);
    input->text[input->length] = '\0';
    return parsed == length || error_out_of_memory(error);
}

static bool within_column_limit(const csv_reader *self, cli_error *error)
{
    return self->count <= MAX_TRACE_COLUMNS ||
           error_bad_input(error, "more than the limit of %d columns", MAX_TRACE_COLUMNS);
}

bool csv_reader_split_line(csv_reader *self, char delimiter, cli_error *error)
{
    self->delimiter = delimiter;
    csv_set_delim(&self->parser, (unsigned char)delimiter);
    begin_row(self);
    bool ok = parse_line(self, error);
    (void)csv_fini(&self->parser, NULL, NULL, NULL); /* forgets a quote that a title left open */
    return ok && within_column_limit(self, error);
}

/* A quoted cell may hold line ends, so a row may take several lines. */
static bool finish_row(csv_reader *self, cli_error *error)
{
    size_t bytes = self->lines.length;
    while (parse_line(self, error)) {
        if (self->complete) {
            return within_column_limit(self, error);
        }
        read_result result = line_reader_next(&self->lines, error);
        if (result == READ_FAILED) {
            return false;
        }
        if (result == READ_END) {
            return error_bad_input(error, "a quote is never closed");
        }
        bytes += self->lines.length + 1;
        if (bytes > MAX_LINE_BYTES) {
            return error_bad_input(
                error, "a quote is not closed within the limit of %d bytes a row", MAX_LINE_BYTES);
        }
    }
    return false;
}

/* A line without quotes is its cells as they stand. Going round the parser halves the time that a
 * trace takes to read. */
static bool split_in_place(csv_reader *self, cli_error *error)
{
    char *cell = self->lines.text;
    const char *end = cell + self->lines.length;
    while (cell <= end) {
        size_t length = (size_t)(strchrnul(cell, self->delimiter) - cell);
        add_cell(self, cell, length);
        cell += length + 1;
    }
    return within_column_limit(self, error);
}

static bool is_empty(const csv_reader *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->cells[i][0] != '\0') {
            return false;
        }
    }
    return true;
}

read_result csv_reader_next(csv_reader *self, cli_error *error)
{
    for (;;) {
        read_result result = line_reader_next(&self->lines, error);
        begin_row(self);
        if (result != READ_OK) {
            return result;
        }
        bool has_quotes = memchr(self->lines.text, '"', self->lines.length) != NULL;
        if (has_quotes ? !finish_row(self, error) : !split_in_place(self, error)) {
            return READ_FAILED;
        }
        if (!is_empty(self)) {
            return READ_OK;
        }
    }
}
