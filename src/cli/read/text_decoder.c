#include "cli/read/text_decoder.h"

#include "cli/common/unicode.h"
#include "cli/read/limits.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

typedef struct text_decoder {
    FILE *source;
    iconv_t converter;
    size_t size; /* This many bytes were read from the source, and are not converted yet. */
    char bytes[1024];
} text_decoder;

/* Reads no further than a line feed, so that a line from a pipe is played as soon as it is there.
 * Returns whether any byte was added. */
static bool read_more(text_decoder *self)
{
    size_t old_size = self->size;
    int c = 0;
    while (self->size < sizeof self->bytes && c != '\n' &&
           (c = getc_unlocked(self->source)) != EOF) {
        self->bytes[self->size++] = (char)c;
    }
    return self->size > old_size;
}

/* The text before a bad byte is returned first, so that the failure falls in the right line. */
static ssize_t read_converted(void *cookie, char *buffer, size_t size)
{
    text_decoder *self = cookie;
    char *out = buffer;
    size_t room = size;
    do {
        char *in = self->bytes;
        bool stopped = iconv(self->converter, &in, &self->size, &out, &room) == (size_t)-1;
        memmove(self->bytes, in, self->size);
        if (out > buffer) {
            return out - buffer;
        }
        /* EINVAL only means that the rest of a character is still to be read. */
        if (stopped && errno != EINVAL) {
            return -1;
        }
    } while (read_more(self));

    if (ferror(self->source)) {
        return -1;
    }
    if (self->size > 0) {
        errno = EILSEQ;
        return -1;
    }
    /* Some converters hold back the last character, in case a combining mark follows. */
    (void)iconv(self->converter, NULL, NULL, &out, &room);
    return out - buffer;
}

static int close_decoder(void *cookie)
{
    text_decoder *self = cookie;
    iconv_close(self->converter);
    free(self);
    return 0;
}

FILE *text_decoder_open(FILE *source, const char *encoding, cli_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        error_bad_input(error, "--encoding: '%.60s' is unknown; 'iconv -l' lists the names",
                        encoding);
        return NULL;
    }
    text_decoder *self = malloc(sizeof *self);
    FILE *stream = NULL;
    if (self != NULL) {
        *self = (text_decoder){.source = source, .converter = converter};
        stream = fopencookie(
            self, "r", (cookie_io_functions_t){.read = read_converted, .close = close_decoder});
    }
    if (stream == NULL) {
        iconv_close(converter);
        free(self);
        error_out_of_memory(error);
    }
    return stream;
}

bool text_decode(const char *text, const char *encoding, char *utf8, size_t size)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *in = (char *)text; /* iconv does not change its input. */
    size_t left = strlen(text) + 1;
    char *out = utf8;
    bool ok =
        iconv(converter, &in, &left, &out, &size) != (size_t)-1 && out > utf8 && out[-1] == '\0';
    iconv_close(converter);
    return ok;
}

bool check_utf8(const char *name, cli_error *error)
{
    return is_utf8(name) ||
           error_bad_input(error,
                           "'%.60s' is not UTF-8; name the file's encoding, as in --encoding "
                           "windows-1252, cp932 or gbk",
                           name);
}

bool check_name(const char *name, cli_error *error)
{
    return strlen(name) <= MAX_NAME_BYTES
               ? check_utf8(name, error)
               : error_bad_input(error, "the name is past the limit of %d bytes", MAX_NAME_BYTES);
}
