#include "cli/show/page_data.h"

#include "base/leb128.h"
#include "cli/common/array.h"
#include "cli/show/game_queries.h"
#include "platform/assert.h"

#include <string.h>

void buffer_put_bytes(byte_buffer *buffer, const void *bytes, size_t size)
{
    SL_ASSERT(buffer->size <= buffer->capacity && buffer->size <= MAX_PAGE_DATA_BYTES);
    if (buffer->error != BUFFER_OK || size == 0) {
        return;
    }
    if (size > MAX_PAGE_DATA_BYTES - buffer->size) {
        buffer->error = BUFFER_TOO_LONG;
        return;
    }
    uint8_t *grown = array_reserve(buffer->bytes, &buffer->capacity, buffer->size + size, 1);
    if (grown == NULL) {
        buffer->error = BUFFER_NO_MEMORY;
        return;
    }
    buffer->bytes = grown;
    memcpy(grown + buffer->size, bytes, size);
    buffer->size += size;
}

void buffer_put_number(byte_buffer *buffer, uint64_t number)
{
    uint8_t bytes[SL_LEB128_MAX_BYTES];
    buffer_put_bytes(buffer, bytes, (size_t)(sl_leb128_write(bytes, number) - bytes));
}

void buffer_put_text(byte_buffer *buffer, const char *text)
{
    buffer_put_number(buffer, strlen(text));
    buffer_put_bytes(buffer, text, strlen(text));
}

void buffer_put_rect(byte_buffer *buffer, sightline_rect rect)
{
    SL_ASSERT(rect.x0 >= 0 && rect.y0 >= 0);
    buffer_put_number(buffer, (uint32_t)rect.x0);
    buffer_put_number(buffer, (uint32_t)rect.y0);
    buffer_put_number(buffer, (uint32_t)(rect.x1 - rect.x0 + 1));
    buffer_put_number(buffer, (uint32_t)(rect.y1 - rect.y0 + 1));
}

void buffer_put_position(byte_buffer *buffer, const game_state *game, sightline_point position,
                         sightline_cell cell, extent size)
{
    sightline_point in_cells = drawing_position(game, position, cell);
    buffer_put_number(buffer, (uint64_t)(in_cells.x * 16));
    buffer_put_number(buffer, (uint64_t)(in_cells.y * 16));
    bool large = size.width > 1 || size.height > 1;
    buffer_put_number(buffer, large);
    if (large) {
        buffer_put_rect(buffer, occupied_cells(game, cell, size.width, size.height));
    }
}

void buffer_take_error(byte_buffer *buffer, const byte_buffer *other)
{
    if (other->error != BUFFER_OK) {
        buffer->error = other->error;
    }
}

void buffer_append(byte_buffer *buffer, const byte_buffer *other)
{
    SL_ASSERT(buffer != other);
    buffer_take_error(buffer, other);
    buffer_put_bytes(buffer, other->bytes, other->size);
}

bool buffer_equal(const byte_buffer *a, const byte_buffer *b)
{
    return a->error == b->error && a->size == b->size &&
           (a->size == 0 || memcmp(a->bytes, b->bytes, a->size) == 0);
}

bool buffer_update(byte_buffer *previous, byte_buffer *current)
{
    bool differ = !buffer_equal(previous, current);
    if (differ) {
        previous->size = 0;
        buffer_append(previous, current);
    }
    current->size = 0;
    return differ;
}

void buffer_put_if_changed(byte_buffer *buffer, byte_buffer *previous, byte_buffer *current)
{
    bool changed = buffer_update(previous, current);
    buffer_put_number(buffer, changed);
    if (changed) {
        buffer_append(buffer, previous);
    }
}

/* Returns the index of the first byte from `at` on that differs, or `size` if none does. */
static size_t skip_equal(const uint8_t *a, const uint8_t *b, size_t at, size_t size)
{
    enum { STRIDE = 64 };
    while (at + STRIDE <= size && memcmp(a + at, b + at, STRIDE) == 0) {
        at += STRIDE;
    }
    while (at < size && a[at] == b[at]) {
        at++;
    }
    return at;
}

void buffer_put_diff(byte_buffer *buffer, uint8_t *previous, const uint8_t *current, size_t size)
{
    /* A run continues across this many equal bytes, because a new run would take as much room. */
    enum { MAX_GAP = 2 };
    size_t end = 0;
    for (size_t start; (start = skip_equal(previous, current, end, size)) < size;) {
        size_t skipped = start - end;
        end = start + 1;
        for (size_t at = end; at < size && at <= end + MAX_GAP; at++) {
            end = previous[at] != current[at] ? at + 1 : end;
        }
        buffer_put_number(buffer, end - start);
        buffer_put_number(buffer, skipped);
        buffer_put_bytes(buffer, current + start, end - start);
        memcpy(previous + start, current + start, end - start);
    }
    buffer_put_number(buffer, 0);
}
