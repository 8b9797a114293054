/* Each unit's footprint is remembered as bits, so a move touches only the counters that differ.
 * It gives cell deltas, but no actor deltas. */
#include "baselines/baseline.h"
#include "baselines/counters.h"
#include "baselines/tcod_window.h"
#include "harness/must.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BITS = 32 };

/* Words are aligned to the counters' columns, so that two footprints compare without shifting. */
typedef struct footprint {
    int32_t first_word, first_row;
    uint32_t *bits;
} footprint;

typedef struct incremental {
    counters grid;
    tcod_window window;
    int32_t row_words;
    size_t words;
    footprint *remembered; /* by slot */
    footprint fresh;
    uint32_t *storage;
    uint8_t *published; /* for each counter: whether it was above 0 in the last frame */
    uint32_t *crossed;  /* counters that left or reached 0; after a frame, its deltas */
    size_t crossed_count, crossed_capacity;
} incremental;

static void *open_incremental(const scene *played)
{
    int32_t radius = baseline_radius(played);
    incremental *self = must_allocate(1, sizeof *self);
    self->grid = counters_create(played, radius);
    self->window = tcod_window_create(played->ground, radius);
    self->row_words = (2 * radius + WORD_BITS - 1) / WORD_BITS + 1;
    self->words = (size_t)self->row_words * (size_t)self->window.side;
    self->remembered = must_allocate(played->units, sizeof *self->remembered);
    self->storage = must_allocate((played->units + 1) * self->words, sizeof *self->storage);
    for (uint32_t slot = 0; slot < played->units; slot++) {
        self->remembered[slot].bits = self->storage + slot * self->words;
    }
    self->fresh.bits = self->storage + played->units * self->words;
    self->published = must_allocate((size_t)self->grid.team_stride, self->grid.teams);
    return self;
}

static uint32_t pack(const tcod_cell *cells, int32_t count)
{
    uint32_t bits = 0;
#pragma GCC unroll 8
    for (int32_t i = count - 1; i >= 0; i--) {
        bits = bits * 2 + cells[i].fov;
    }
    return bits;
}

static void look(incremental *self, sightline_cell from)
{
    const tcod_cell *cells = tcod_window_look(&self->window, from);
    int32_t side = self->window.side;
    self->fresh.first_word = from.x / WORD_BITS;
    self->fresh.first_row = from.y;
    uint32_t *bits = self->fresh.bits;
    for (int32_t row = 0; row < side; row++) {
        int32_t shift = from.x % WORD_BITS;
        for (int32_t word = 0, left = side; word < self->row_words; word++, shift = 0) {
            int32_t count = left < WORD_BITS - shift ? left : WORD_BITS - shift;
            *bits++ = pack(cells, count) << shift;
            cells += count;
            left -= count;
        }
    }
}

static uint32_t word_of(const incremental *self, const footprint *print, int32_t word, int32_t row)
{
    uint32_t across = (uint32_t)(word - print->first_word);
    uint32_t down = (uint32_t)(row - print->first_row);
    if (across >= (uint32_t)self->row_words || down >= (uint32_t)self->window.side) {
        return 0;
    }
    return print->bits[down * (uint32_t)self->row_words + across];
}

/* Adds `step`, 1 or -1, to the counter of each cell that is in `print` and not in `other`. */
static void count_difference(incremental *self, uint32_t team, const footprint *print,
                             const footprint *other, int step)
{
    uint16_t *cells = self->grid.cells;
    uint32_t *crossed = self->crossed + self->crossed_count;
    uint16_t crossing = step > 0;
    const uint32_t *bits = print->bits;
    for (int32_t row = print->first_row; row < print->first_row + self->window.side; row++) {
        for (int32_t word = print->first_word; word < print->first_word + self->row_words; word++) {
            uint32_t start = (uint32_t)(team * self->grid.team_stride + row * self->grid.stride +
                                        word * WORD_BITS);
            for (uint32_t left = *bits++ & ~word_of(self, other, word, row); left;
                 left &= left - 1) {
                uint32_t at = start + (uint32_t)__builtin_ctz(left);
                cells[at] = (uint16_t)(cells[at] + step);
                *crossed = at;
                crossed += cells[at] == crossing;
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
    size_t most_for_a_unit = 2 * self->words * WORD_BITS;
    self->crossed_count = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const placed_unit *unit = &frame->units[i];
        footprint *old = &self->remembered[unit->slot];
        self->crossed = must_reserve(self->crossed, &self->crossed_capacity,
                                     self->crossed_count + most_for_a_unit, sizeof *self->crossed);
        look(self, unit->cell);
        count_difference(self, unit->team, &self->fresh, old, 1);
        count_difference(self, unit->team, old, &self->fresh, -1);
        old->first_word = self->fresh.first_word;
        old->first_row = self->fresh.first_row;
        memcpy(old->bits, self->fresh.bits, self->words * sizeof *old->bits);
    }
    keep_net_changes(self);
}

static void close_incremental(void *state)
{
    incremental *self = state;
    tcod_window_destroy(&self->window);
    free(self->grid.cells);
    free(self->remembered);
    free(self->storage);
    free(self->published);
    free(self->crossed);
    free(self);
}

const baseline BASELINE_LIBTCOD = {"libtcod",        false,         open_incremental,
                                   play_incremental, counters_hash, close_incremental};
