#include "cli/read/lines.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

void lines_start(lines *self, FILE *stream)
{
    self->stream = stream;
    self->number = self->bytes = self->length = 0;
    self->after_return = self->unterminated = false;
    self->text[0] = '\0';
}

static read_result refuse(int c, problem *why)
{
    if (c == '\0') {
        problem_input(why, "a zero byte: the file is binary, compressed or UTF-16, not UTF-8 text");
    } else {
        problem_input(why, "the line is longer than the limit of %d bytes", MAX_LINE_BYTES);
    }
    return READ_FAILED;
}

read_result lines_next(lines *self, problem *why)
{
    FILE *stream = self->stream;
    int c = getc_unlocked(stream);
    if (c == '\n' && self->after_return) {
        self->bytes++;
        c = getc_unlocked(stream);
    }
    if (c == EOF && !ferror(stream)) {
        return READ_END;
    }

    self->number++;
    size_t length = 0;
    for (; c != '\n' && c != '\r' && c != EOF; c = getc_unlocked(stream)) {
        if (c == '\0' || length == MAX_LINE_BYTES) {
            return refuse(c, why);
        }
        self->text[length++] = (char)c;
    }
    if (c == EOF && ferror(stream)) {
        problem_failure(why, "cannot read: %s", strerror(errno));
        return READ_FAILED;
    }
    self->text[length] = '\0';
    self->bytes += length + 1;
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

FILE *input_open(const char *path, problem *why)
{
    struct stat file;
    FILE *stream = NULL;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode)) {
        errno = EISDIR;
    } else {
        stream = fopen(path, "rb");
    }
    if (stream == NULL) {
        problem_input(why, "cannot read %s: %s", path, strerror(errno));
    }
    return stream;
}
