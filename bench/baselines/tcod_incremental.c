/* This baseline stores each unit's libtcod footprint as bits, so that a move touches only the
 * counters that differ. It gives cell deltas, but no actor deltas. */
#include "baselines/baseline.h"
#include "baselines/counters.h"
#include "baselines/tcod_window.h"
#include "harness/fatal.h"
#include "platform/intrinsics.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BITS = 64 };

/* A footprint is rows of words. It has a blank cell at each side and a blank row at each end, so
 * that it can be shifted by the one step that a unit takes. */
typedef struct incremental {
    counters grid;
    tcod_window window;
    int32_t row_words;
    size_t words;               /* One footprint has this many words. */
    sightline_cell *unit_cells; /* This array and `footprints` are indexed by slot. */
    uint64_t *footprints;
    uint64_t *new_footprint;
    bool started;
    /* Each counter has a flag that says whether it was above 0 in the last frame. */
    uint8_t *published;
    uint32_t *crossed; /* These counters left or reached 0. After a frame, they are its deltas. */
    size_t crossed_count, crossed_capacity;
} incremental;

static void *open_incremental(const bench_scene *scene)
{
    int32_t radius = baseline_radius(scene);
    incremental *self = must_allocate(1, sizeof *self);
    self->grid = counters_create(scene, radius + 1);
    self->window = tcod_window_create(scene->terrain, radius);
    int32_t side = self->window.side + 2;
    self->row_words = (side + WORD_BITS - 1) / WORD_BITS;
    self->words = (size_t)self->row_words * (size_t)side;
    self->unit_cells = must_allocate(scene->units, sizeof *self->unit_cells);
    self->footprints = must_allocate((scene->units + 1) * self->words, sizeof(uint64_t));
    self->new_footprint = self->footprints + scene->units * self->words;
    self->published = must_allocate((size_t)self->grid.team_stride, self->grid.teams);
    return self;
}

/* Packs the `fov` flags of `count` cells into bits. One multiplication gathers three cells. */
static uint64_t pack(const tcod_cell *cells, int32_t count)
{
    _Static_assert(sizeof *cells == 3 && offsetof(tcod_cell, fov) == 2, "libtcod's layout");
    uint64_t bits = 0;
    for (; count >= 3; count -= 3) {
        uint64_t bytes;
        memcpy(&bytes, (const char *)&cells[count] - sizeof bytes, sizeof bytes);
        bytes = le64toh(bytes) & 0x0100000100000100U;
        bits = bits << 3 | (bytes * 0x0020000040000080U) >> 61;
    }
    while (count > 0) {
        bits = bits << 1 | cells[--count].fov;
    }
    return bits;
}

static void look(incremental *self, sightline_cell from)
{
    const tcod_cell *cells = tcod_window_look(&self->window, from);
    int32_t side = self->window.side;
    uint64_t *bits = self->new_footprint + self->row_words;
    for (int32_t row = 0; row < side; row++) {
        for (int32_t word = 0, left = side, shift = 1; word < self->row_words; word++, shift = 0) {
            int32_t count = left < WORD_BITS - shift ? left : WORD_BITS - shift;
            *bits++ = pack(cells, count) << shift;
            cells += count;
            left -= count;
        }
    }
}

/* Returns one word of a row that is shifted by `dx` cells, which is -1, 0 or 1. */
static uint64_t shifted(const uint64_t *word, int32_t index, int32_t row_words, int32_t dx)
{
    if (dx > 0) {
        return *word << 1 | (index > 0 ? word[-1] >> (WORD_BITS - 1) : 0);
    }
    if (dx < 0) {
        return *word >> 1 | (index + 1 < row_words ? word[1] << (WORD_BITS - 1) : 0);
    }
    return *word;
}

static void count_difference(incremental *self, const placed_unit *unit, const uint64_t *old,
                             sightline_cell old_cell)
{
    uint16_t *cells = self->grid.cells;
    uint32_t *crossed = self->crossed + self->crossed_count;
    int32_t side = self->window.side + 2;
    int32_t row_words = self->row_words;
    ptrdiff_t corner = counters_at(&self->grid, unit->team, unit->cell.x - self->grid.margin,
                                   unit->cell.y - self->grid.margin) -
                       cells;
    for (int32_t row = 0; row < side; row++) {
        int32_t old_row = row + unit->cell.y - old_cell.y;
        old_row = old_row >= 0 && old_row < side ? old_row : 0;
        for (int32_t word = 0; word < row_words; word++) {
            uint64_t now = self->new_footprint[row * row_words + word];
            uint64_t before = shifted(&old[old_row * row_words + word], word, row_words,
                                      old_cell.x - unit->cell.x);
            uint32_t start = (uint32_t)(corner + row * self->grid.stride + word * WORD_BITS);
            for (uint64_t left = now ^ before; left; left &= left - 1) {
                uint32_t bit = sl_lowest_bit(left);
                uint16_t gained = now >> bit & 1;
                uint16_t count = (uint16_t)(cells[start + bit] + 2 * gained - 1);
                cells[start + bit] = count;
                *crossed = start + bit;
                crossed += count == gained;
            }
        }
    }
    self->crossed_count = (size_t)(crossed - self->crossed);
}

static void keep_net_changes(incremental *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->crossed_count; i++) {
        uint32_t at = self->crossed[i];
        uint8_t visible = self->grid.cells[at] != 0;
        self->crossed[kept] = at;
        kept += visible != self->published[at];
        self->published[at] = visible;
    }
    self->crossed_count = kept;
}

static void play_incremental(void *state, baseline_frame *frame)
{
    incremental *self = state;
    self->crossed_count = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const placed_unit *unit = &frame->units[i];
        uint64_t *old = self->footprints + unit->slot * self->words;
        self->crossed =
            must_reserve(self->crossed, &self->crossed_capacity,
                         self->crossed_count + self->words * WORD_BITS, sizeof *self->crossed);
        look(self, unit->cell);
        count_difference(self, unit, old,
                         self->started ? self->unit_cells[unit->slot] : unit->cell);
        self->unit_cells[unit->slot] = unit->cell;
        memcpy(old, self->new_footprint, self->words * sizeof *old);
    }
    keep_net_changes(self);
    self->started = true;
}

static void close_incremental(void *state)
{
    incremental *self = state;
    tcod_window_destroy(&self->window);
    free(self->grid.cells);
    free(self->unit_cells);
    free(self->footprints);
    free(self->published);
    free(self->crossed);
    free(self);
}

const baseline BASELINE_LIBTCOD = {"libtcod",        false,         open_incremental,
                                   play_incremental, counters_hash, close_incremental};
