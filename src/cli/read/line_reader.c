#include "cli/read/line_reader.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

void line_reader_init(line_reader *self, FILE *stream)
{
    self->stream = stream;
    self->number = self->bytes_read = self->length = 0;
    self->after_return = self->unterminated = false;
    self->text[0] = '\0';
}

static read_result refuse(int c, cli_error *error)
{
    if (c == '\0') {
        error_bad_input(error,
                        "a zero byte: the file is binary, compressed or UTF-16, not UTF-8 text");
    } else {
        error_bad_input(error, "the line is longer than the limit of %d bytes", MAX_LINE_BYTES);
    }
    return READ_FAILED;
}

read_result line_reader_next(line_reader *self, cli_error *error)
{
    FILE *stream = self->stream;
    int c = getc_unlocked(stream);
    if (c == '\n' && self->after_return) {
        self->bytes_read++;
        c = getc_unlocked(stream);
    }
    if (c == EOF && !ferror(stream)) {
        return READ_END;
    }

    self->number++;
    size_t length = 0;
    for (; c != '\n' && c != '\r' && c != EOF; c = getc_unlocked(stream)) {
        if (c == '\0' || length == MAX_LINE_BYTES) {
            return refuse(c, error);
        }
        self->text[length++] = (char)c;
    }
    if (c == EOF && ferror(stream)) {
        error_failure(error, "cannot read: %s", strerror(errno));
        return READ_FAILED;
    }
    self->text[length] = '\0';
    self->bytes_read += length + 1;
    self->after_return = c == '\r';
    self->unterminated = c == EOF;

    /* On any line, since files that are joined end to end keep their marks. */
    size_t mark = sizeof byte_order_mark - 1;
    if (strncmp(self->text, byte_order_mark, mark) == 0) {
        length -= mark;
        memmove(self->text, self->text + mark, length + 1);
    }
    self->length = length;
    return READ_OK;
}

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
