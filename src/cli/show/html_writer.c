#include "cli/show/html_writer.h"

#include <string.h>

/* The assembler takes the files of page/ in as they are; show.mk rebuilds this when one changes.
 * The scripts share one scope, in this order. */
__asm__(".pushsection .rodata\n"
        ".globl page_markup, page_styles, page_script\n"
        ".hidden page_markup, page_styles, page_script\n"
        "page_markup:\n"
        ".incbin \"src/cli/show/page/page.html\"\n"
        ".byte 0\n"
        "page_styles:\n"
        ".incbin \"src/cli/show/page/page.css\"\n"
        ".byte 0\n"
        "page_script:\n"
        ".incbin \"src/cli/show/page/recording.js\"\n"
        ".incbin \"src/cli/show/page/replay.js\"\n"
        ".incbin \"src/cli/show/page/drawing.js\"\n"
        ".incbin \"src/cli/show/page/layers.js\"\n"
        ".incbin \"src/cli/show/page/painter.js\"\n"
        ".incbin \"src/cli/show/page/map.js\"\n"
        ".incbin \"src/cli/show/page/matrix.js\"\n"
        ".incbin \"src/cli/show/page/chart.js\"\n"
        ".incbin \"src/cli/show/page/details.js\"\n"
        ".incbin \"src/cli/show/page/viewer.js\"\n"
        ".byte 0\n"
        ".popsection\n");

extern const char page_markup[], page_styles[], page_script[];

static const char styles_slot[] = "/* styles */";
static const char recording_slot[] = "/* recording */";
static const char script_slot[] = "/* script */";

/* The markup from the end of one slot to the start of another. NULL is its start or its end. */
static void write_markup(FILE *stream, const char *after, const char *before)
{
    const char *start = after != NULL ? strstr(page_markup, after) + strlen(after) : page_markup;
    const char *end = before != NULL ? strstr(start, before) : start + strlen(start);
    (void)fwrite(start, 1, (size_t)(end - start), stream);
}

static void make_room(document *self)
{
    memset(self->packed, 0, sizeof self->packed);
    self->deflater.next_out = self->packed;
    self->deflater.avail_out = sizeof self->packed;
}

/* Without padding, which browsers do not ask for. */
static void write_line(document *self)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char line[sizeof self->packed / 3 * 4];
    for (size_t i = 0; i < sizeof line; i++) {
        const uint8_t *three = &self->packed[i / 4 * 3];
        line[i] = digits[(three[0] << 16 | three[1] << 8 | three[2]) >> (18 - i % 4 * 6) & 63];
    }
    size_t size = sizeof self->packed - self->deflater.avail_out;
    (void)fprintf(self->stream, "%.*s\n", (int)((4 * size + 2) / 3), line);
    make_room(self);
}

bool document_begin(document *self, FILE *stream, cli_error *error)
{
    if (deflateInit(&self->deflater, Z_DEFAULT_COMPRESSION) != Z_OK) {
        return error_out_of_memory(error);
    }
    self->stream = stream;
    make_room(self);
    write_markup(stream, NULL, styles_slot);
    (void)fputs(page_styles, stream);
    write_markup(stream, styles_slot, recording_slot);
    return true;
}

void document_write(document *self, const uint8_t *bytes, size_t size)
{
    self->deflater.next_in = bytes;
    self->deflater.avail_in = (uInt)size;
    while (self->deflater.avail_in > 0) {
        (void)deflate(&self->deflater, Z_NO_FLUSH);
        if (self->deflater.avail_out == 0) {
            write_line(self);
        }
    }
}

void document_end(document *self)
{
    while (deflate(&self->deflater, Z_FINISH) == Z_OK) {
        write_line(self);
    }
    write_line(self);
    write_markup(self->stream, recording_slot, script_slot);
    (void)fputs(page_script, self->stream);
    write_markup(self->stream, script_slot, NULL);
}

void document_free(document *self)
{
    if (self->stream != NULL) {
        (void)deflateEnd(&self->deflater);
    }
}
