/* Reads walls from the grid maps of the Moving AI Lab. A file has a few header lines, the line
 * "map", and then one line for each row with one character for each cell. */
#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "cli/read/line_reader.h"
#include "cli/read/terrain_formats.h"
#include "platform/assert.h"

#include <string.h>
#include <strings.h>

/* Reads the next line that is not blank, and points `*text` to it with its spaces trimmed. */
static read_result next_nonblank_line(line_reader *lines, char **text, cli_error *error)
{
    read_result result;
    while ((result = line_reader_next(lines, error)) == READ_OK) {
        *text = trim(lines->text);
        if (**text != '\0') {
            break;
        }
    }
    return result;
}

typedef struct map_header {
    int64_t width, height;
    /* The type is octile-corner, which lists the heights of corners in place of the letters. */
    bool has_corners;
} map_header;

static bool parse_header_line(char *text, map_header *header, cli_error *error)
{
    char *value = text + strcspn(text, " \t");
    if (*value != '\0') {
        *value++ = '\0';
    }
    if (text[0] == '#') {
        return true;
    }
    if (strcasecmp(text, "type") == 0) {
        header->has_corners = strcasecmp(trim(value), "octile-corner") == 0;
        return true;
    }
    bool is_width = strcasecmp(text, "width") == 0;
    if (!is_width && strcasecmp(text, "height") != 0) {
        return error_bad_input(
            error,
            "not a PNG or a Moving AI map: expected 'type', 'height', 'width' or "
            "'map', but found '%.20s'",
            text);
    }
    return parse_integer(trim(value), 1, SIGHTLINE_MAX_SIDE,
                         is_width ? &header->width : &header->height, error) ||
           error_add_context(error, "%s", text);
}

static bool read_header(line_reader *lines, map_header *header, terrain_data *terrain,
                        cli_error *error)
{
    char *text = NULL;
    read_result result;
    while ((result = next_nonblank_line(lines, &text, error)) == READ_OK &&
           strcasecmp(text, "map") != 0) {
        if (!parse_header_line(text, header, error)) {
            return false;
        }
    }
    if (result == READ_FAILED) {
        return false;
    }
    if (result == READ_END) {
        return error_bad_input(error, "the file ends before the line 'map'");
    }
    if (header->width == 0 || header->height == 0) {
        return error_bad_input(error, "the header gives no %s",
                               header->width == 0 ? "width" : "height");
    }
    return terrain_set_size(terrain, (uint64_t)header->width, (uint64_t)header->height, error);
}

static bool parse_row(const char *text, uint32_t width, uint8_t *walls, cli_error *error)
{
    size_t length = strspn(text, "@OT.EGSW");
    if (text[length] != '\0') {
        return error_bad_input(error, "column %zu is neither a wall (@ O T) nor ground (. E G S W)",
                               length + 1);
    }
    if (length != width) {
        return error_bad_input(error, "the row has %zu cells, but the width is %u", length, width);
    }
    for (uint32_t x = 0; x < width; x++) {
        walls[x] = text[x] == '@' || text[x] == 'O' || text[x] == 'T';
    }
    return true;
}

/* The array of walls grows as rows arrive, so a small file whose header claims a huge size takes
 * little memory. */
static bool read_rows(line_reader *lines, terrain_data *terrain, cli_error *error)
{
    size_t capacity = 0;
    uint32_t row_count = 0;
    char *text = NULL;
    read_result result;
    while ((result = next_nonblank_line(lines, &text, error)) == READ_OK) {
        if (row_count == terrain->height) {
            return error_bad_input(error, "more rows than the height of %u", terrain->height);
        }
        uint8_t *walls = array_reserve(terrain->walls, &capacity, row_count + 1, terrain->width);
        if (walls == NULL) {
            return error_out_of_memory(error);
        }
        terrain->walls = walls;
        if (!parse_row(text, terrain->width, walls + (size_t)row_count++ * terrain->width, error)) {
            return false;
        }
    }
    if (result == READ_END && row_count < terrain->height) {
        return error_bad_input(error, "the file ends after %u of its %u rows", row_count,
                               terrain->height);
    }
    return result == READ_END;
}

bool read_moving_ai_walls(FILE *stream, const char *name, terrain_data *terrain, cli_error *error)
{
    SL_ASSERT(terrain->walls == NULL);
    line_reader lines;
    line_reader_init(&lines, stream);
    map_header header = {0};
    if (read_header(&lines, &header, terrain, error) && read_rows(&lines, terrain, error)) {
        return true;
    }
    if (header.has_corners) {
        error_bad_input(error, "a Moving AI map of type octile-corner cannot be read; save it as "
                               "type octile, or export its walls or heights as a grey PNG");
    }
    return error_add_location(error, name, lines.number);
}
