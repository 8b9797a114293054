#include "cli/read/rows.h"

#include <string.h>

void rows_start(rows *self, FILE *stream)
{
    lines_start(&self->input, stream);
    (void)csv_init(&self->parser, 0); /* fails only for NULL */
    self->line = self->count = 0;
}

void rows_free(rows *self)
{
    csv_free(&self->parser);
}

/* Whether the byte is sure to be no part of a space of any kind. */
static bool is_ink(char c)
{
    return (unsigned char)c > ' ' && (unsigned char)c < 0x80;
}

static void add_cell(rows *self, char *cell, size_t length)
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
    rows *self = context;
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
    ((rows *)context)->complete = true;
}

static void begin_row(rows *self)
{
    self->count = self->used = 0;
    self->complete = false;
    self->line = self->input.number;
}

static bool parse_line(rows *self, problem *why)
{
    lines *input = &self->input;
    size_t length = input->length + 1;
    input->text[input->length] = '\n';
    size_t parsed = csv_parse(&self->parser, input->text, length, on_cell, on_row, self);
    input->text[input->length] = '\0';
    return parsed == length || problem_memory(why);
}

static bool within_column_limit(const rows *self, problem *why)
{
    return self->count <= MAX_TRACE_COLUMNS ||
           problem_input(why, "more than the limit of %d columns", MAX_TRACE_COLUMNS);
}

bool rows_split_line(rows *self, char delimiter, problem *why)
{
    self->delimiter = delimiter;
    csv_set_delim(&self->parser, (unsigned char)delimiter);
    begin_row(self);
    bool ok = parse_line(self, why);
    (void)csv_fini(&self->parser, NULL, NULL, NULL); /* forgets a quote that a title left open */
    return ok && within_column_limit(self, why);
}

/* A quoted cell may hold line ends, so a row may take several lines. */
static bool finish_row(rows *self, problem *why)
{
    size_t bytes = self->input.length;
    while (parse_line(self, why)) {
        if (self->complete) {
            return within_column_limit(self, why);
        }
        read_result result = lines_next(&self->input, why);
        if (result == READ_FAILED) {
            return false;
        }
        if (result == READ_END) {
            return problem_input(why, "a quote is never closed");
        }
        bytes += self->input.length + 1;
        if (bytes > MAX_LINE_BYTES) {
            return problem_input(why, "a quote is not closed within the limit of %d bytes a row",
                                 MAX_LINE_BYTES);
        }
    }
    return false;
}

/* A line without quotes is its cells as they stand. Going round the parser halves the time that a
 * trace takes to read. */
static bool split_in_place(rows *self, problem *why)
{
    char *cell = self->input.text;
    const char *end = cell + self->input.length;
    while (cell <= end) {
        size_t length = (size_t)(strchrnul(cell, self->delimiter) - cell);
        add_cell(self, cell, length);
        cell += length + 1;
    }
    return within_column_limit(self, why);
}

static bool is_empty(const rows *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->cells[i][0] != '\0') {
            return false;
        }
    }
    return true;
}

read_result rows_next(rows *self, problem *why)
{
    for (;;) {
        read_result result = lines_next(&self->input, why);
        begin_row(self);
        if (result != READ_OK) {
            return result;
        }
        bool has_quotes = memchr(self->input.text, '"', self->input.length) != NULL;
        if (has_quotes ? !finish_row(self, why) : !split_in_place(self, why)) {
            return READ_FAILED;
        }
        if (!is_empty(self)) {
            return READ_OK;
        }
    }
}
