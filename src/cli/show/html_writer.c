#include "cli/show/html_writer.h"
#include "platform/assert.h"

#include <limits.h>
#include <string.h>

/* The assembler embeds the files of page/ as three strings, and show.mk rebuilds this object when
 * one of them changes. The scripts are joined in this order, and share one scope. */
__asm__(".pushsection .rodata\n"
        ".globl page_markup, page_styles, page_script\n"
        ".hidden page_markup, page_styles, page_script\n"
        "page_markup:\n"
        ".incbin \"src/cli/show/page/page.html\"\n"
        ".byte 0\n"
        "page_styles:\n"
        ".incbin \"src/cli/show/page/page.css\"\n"
        ".incbin \"src/cli/show/page/panels.css\"\n"
        ".byte 0\n"
        "page_script:\n"
        ".incbin \"src/cli/show/page/data.js\"\n"
        ".incbin \"src/cli/show/page/history.js\"\n"
        ".incbin \"src/cli/show/page/replay.js\"\n"
        ".incbin \"src/cli/show/page/explanation.js\"\n"
        ".incbin \"src/cli/show/page/dom.js\"\n"
        ".incbin \"src/cli/show/page/drawing.js\"\n"
        ".incbin \"src/cli/show/page/layers.js\"\n"
        ".incbin \"src/cli/show/page/painter.js\"\n"
        ".incbin \"src/cli/show/page/camera.js\"\n"
        ".incbin \"src/cli/show/page/gestures.js\"\n"
        ".incbin \"src/cli/show/page/map.js\"\n"
        ".incbin \"src/cli/show/page/matrix.js\"\n"
        ".incbin \"src/cli/show/page/chart.js\"\n"
        ".incbin \"src/cli/show/page/timelines.js\"\n"
        ".incbin \"src/cli/show/page/inspector.js\"\n"
        ".incbin \"src/cli/show/page/overview.js\"\n"
        ".incbin \"src/cli/show/page/search.js\"\n"
        ".incbin \"src/cli/show/page/address.js\"\n"
        ".incbin \"src/cli/show/page/playback.js\"\n"
        ".incbin \"src/cli/show/page/controls.js\"\n"
        ".incbin \"src/cli/show/page/viewer.js\"\n"
        ".byte 0\n"
        ".popsection\n");

extern const char page_markup[], page_styles[], page_script[];

static const char styles_placeholder[] = "/* styles */";
static const char data_placeholder[] = "/* data */";
static const char script_placeholder[] = "/* script */";

/* Writes the markup between two placeholders. NULL stands for the start or the end of the
 * markup. */
static void write_markup(FILE *stream, const char *after, const char *before)
{
    const char *start = after != NULL ? strstr(page_markup, after) + strlen(after) : page_markup;
    const char *end = before != NULL ? strstr(start, before) : start + strlen(start);
    (void)fwrite(start, 1, (size_t)(end - start), stream);
}

static void start_line(html_writer *writer)
{
    memset(writer->compressed, 0, sizeof writer->compressed);
    writer->deflater.next_out = writer->compressed;
    writer->deflater.avail_out = sizeof writer->compressed;
}

/* Writes the compressed bytes as a line of Base64. Browsers need no padding, so there is none. */
static void write_line(html_writer *writer)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char line[sizeof writer->compressed / 3 * 4];
    for (size_t i = 0; i < sizeof line; i++) {
        const uint8_t *group = &writer->compressed[i / 4 * 3];
        line[i] = digits[(group[0] << 16 | group[1] << 8 | group[2]) >> (18 - i % 4 * 6) & 63];
    }
    size_t size = sizeof writer->compressed - writer->deflater.avail_out;
    (void)fprintf(writer->stream, "%.*s\n", (int)((4 * size + 2) / 3), line);
    start_line(writer);
}

bool html_writer_begin(html_writer *writer, FILE *stream, cli_error *error)
{
    if (deflateInit(&writer->deflater, Z_DEFAULT_COMPRESSION) != Z_OK) {
        return error_out_of_memory(error);
    }
    writer->stream = stream;
    start_line(writer);
    write_markup(stream, NULL, styles_placeholder);
    (void)fputs(page_styles, stream);
    write_markup(stream, styles_placeholder, data_placeholder);
    return true;
}

void html_writer_write(html_writer *writer, const uint8_t *bytes, size_t size)
{
    SL_ASSERT(writer->stream != NULL && size <= UINT_MAX);
    writer->deflater.next_in = bytes;
    writer->deflater.avail_in = (uInt)size;
    while (writer->deflater.avail_in > 0) {
        (void)deflate(&writer->deflater, Z_NO_FLUSH);
        if (writer->deflater.avail_out == 0) {
            write_line(writer);
        }
    }
}

void html_writer_end(html_writer *writer)
{
    SL_ASSERT(writer->stream != NULL);
    while (deflate(&writer->deflater, Z_FINISH) == Z_OK) {
        write_line(writer);
    }
    write_line(writer);
    write_markup(writer->stream, data_placeholder, script_placeholder);
    (void)fputs(page_script, writer->stream);
    write_markup(writer->stream, script_placeholder, NULL);
}

void html_writer_free(html_writer *writer)
{
    if (writer->stream != NULL) {
        (void)deflateEnd(&writer->deflater);
    }
}
