/* Splits a stream into lines, and refuses input that is not text of a sensible line length. */
#include "cli/read/line_reader.h"

#include "platform/assert.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char utf8_byte_order_mark[] = "\xEF\xBB\xBF";

void line_reader_init(line_reader *reader, FILE *stream)
{
    SL_ASSERT(stream != NULL);
    reader->stream = stream;
    reader->number = reader->length = 0;
    reader->after_carriage_return = reader->unterminated = false;
    reader->text[0] = '\0';
}

/* Reports a zero byte, or else a line that is too long. UTF-16 text and binary files almost
 * always contain a zero byte, and UTF-8 text does not. */
static read_result report_bad_line(int c, cli_error *error)
{
    if (c == '\0') {
        error_bad_input(error,
                        "a zero byte: the file is binary, compressed or UTF-16, not UTF-8 text. "
                        "For a scenario or trace in UTF-16, give --encoding utf-16");
    } else {
        error_bad_input(error, "the line is longer than the limit of %d bytes", MAX_LINE_BYTES);
    }
    return READ_FAILED;
}

read_result line_reader_next(line_reader *reader, cli_error *error)
{
    FILE *stream = reader->stream;
    int c = getc_unlocked(stream);
    if (c == '\n' && reader->after_carriage_return) {
        c = getc_unlocked(stream);
    }
    if (c == EOF && !ferror(stream)) {
        return READ_END;
    }

    reader->number++;
    size_t length = 0;
    for (; c != '\n' && c != '\r' && c != EOF; c = getc_unlocked(stream)) {
        if (c == '\0' || length == MAX_LINE_BYTES) {
            return report_bad_line(c, error);
        }
        reader->text[length++] = (char)c;
    }
    if (c == EOF && ferror(stream)) {
        if (errno == EILSEQ) {
            error_bad_input(error, "the line is not in the encoding that --encoding names");
        } else {
            error_failure(error, "cannot read: %s", strerror(errno));
        }
        return READ_FAILED;
    }
    reader->text[length] = '\0';
    reader->after_carriage_return = c == '\r';
    reader->unterminated = c == EOF;

    /* A byte-order mark is dropped from any line, because concatenated files keep theirs. */
    size_t mark_bytes = sizeof utf8_byte_order_mark - 1;
    if (strncmp(reader->text, utf8_byte_order_mark, mark_bytes) == 0) {
        length -= mark_bytes;
        memmove(reader->text, reader->text + mark_bytes, length + 1);
    }
    reader->length = length;
    return READ_OK;
}

/* Tests for U+00A0 in UTF-8. Spreadsheets and web pages often use it in place of a space. */
static bool is_no_break_space(const char *text)
{
    return text[0] == '\xC2' && text[1] == '\xA0';
}

char *trim(char *text)
{
    while (*text == ' ' || *text == '\t' || is_no_break_space(text)) {
        text += is_no_break_space(text) ? 2 : 1;
    }
    char *end = text + strlen(text);
    while (end > text) {
        if (end[-1] == ' ' || end[-1] == '\t') {
            end--;
        } else if (end - text >= 2 && is_no_break_space(end - 2)) {
            end -= 2;
        } else {
            break;
        }
    }
    *end = '\0';
    return text;
}

FILE *input_open(const char *path, cli_error *error)
{
    struct stat file;
    FILE *stream = NULL;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode)) {
        errno = EISDIR;
    } else {
        stream = fopen(path, "rb");
    }
    if (stream == NULL) {
        error_bad_input(error, "cannot read %s: %s", path, strerror(errno));
    }
    return stream;
}
