#include "cli/show/recording.h"

#include "cli/common/array.h"
#include "cli/show/game_queries.h"

#include <string.h>

void tape_bytes(tape *self, const void *bytes, size_t size)
{
    if (self->fault != TAPE_GOOD || size == 0) {
        return;
    }
    if (size > MAX_RECORDING - self->size) {
        self->fault = TAPE_TOO_LONG;
        return;
    }
    uint8_t *room = array_reserve(self->bytes, &self->capacity, self->size + size, 1);
    if (room == NULL) {
        self->fault = TAPE_NO_MEMORY;
        return;
    }
    self->bytes = room;
    memcpy(room + self->size, bytes, size);
    self->size += size;
}

void tape_number(tape *self, uint64_t number)
{
    uint8_t bytes[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7) {
        bytes[size++] = (uint8_t)(number | 0x80);
    }
    bytes[size++] = (uint8_t)number;
    tape_bytes(self, bytes, size);
}

void tape_text(tape *self, const char *text)
{
    tape_number(self, strlen(text));
    tape_bytes(self, text, strlen(text));
}

void tape_rect(tape *self, sightline_rect rect)
{
    tape_number(self, (uint32_t)rect.x0);
    tape_number(self, (uint32_t)rect.y0);
    tape_number(self, (uint32_t)(rect.x1 - rect.x0 + 1));
    tape_number(self, (uint32_t)(rect.y1 - rect.y0 + 1));
}

void tape_place(tape *self, const game_state *game, sightline_point position, sightline_cell cell,
                extent size)
{
    sightline_point place = place_in_cell(game, position, cell);
    tape_number(self, (uint64_t)(place.x * 16));
    tape_number(self, (uint64_t)(place.y * 16));
    bool large = size.width > 1 || size.height > 1;
    tape_number(self, large);
    if (large) {
        tape_rect(self, covered_cells(game, cell, size.width, size.height));
    }
}

void tape_append(tape *self, const tape *other)
{
    if (other->fault != TAPE_GOOD) {
        self->fault = other->fault;
    }
    tape_bytes(self, other->bytes, other->size);
}

bool tape_update(tape *kept, tape *fresh)
{
    bool differ = fresh->fault != TAPE_GOOD || kept->size != fresh->size ||
                  (kept->size > 0 && memcmp(kept->bytes, fresh->bytes, kept->size) != 0);
    if (differ) {
        kept->size = 0;
        tape_append(kept, fresh);
    }
    fresh->size = 0;
    return differ;
}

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

void tape_changes(tape *self, uint8_t *before, const uint8_t *now, size_t size)
{
    /* A gap this short costs less inside a run than between two. */
    enum { BRIDGED = 2 };
    size_t end = 0;
    for (size_t start; (start = skip_equal(before, now, end, size)) < size;) {
        size_t skipped = start - end;
        end = start + 1;
        for (size_t at = end; at < size && at <= end + BRIDGED; at++) {
            end = before[at] != now[at] ? at + 1 : end;
        }
        tape_number(self, end - start);
        tape_number(self, skipped);
        tape_bytes(self, now + start, end - start);
        memcpy(before + start, now + start, end - start);
    }
    tape_number(self, 0);
}
