#include "terrain/journal.h"

/* Neighbouring entries of one layer that all held the same. */
typedef struct sl_old_run {
    uint32_t index, old;
    uint16_t length;
    uint8_t layer;
    bool of_bits;
} sl_old_run;

/* A journal that one great edit has grown past this is not kept for the next frame. */
enum { LARGEST_KEPT = 4 << 20 };

static sightline_status remember(sl_journal *journal, sl_old_run run)
{
    if ((journal->count + 1) * sizeof run > sl_allocation_size(journal->runs)) {
        SL_TRY(sl_grow(journal->memory, SL_MEMORY_TERRAIN, journal->count + 256, sizeof run,
                       &journal->runs));
    }
    journal->runs[journal->count++] = run;
    return SIGHTLINE_OK;
}

/* Sets the bits of `mask` to those of `wanted` in the words from `at` up to `end`. */
static sightline_status fill_strip(sl_journal *journal, sl_bit_layer layer, size_t at, size_t end,
                                   uint32_t mask, uint32_t wanted)
{
    sl_layers *layers = journal->layers;
    while (at < end) {
        const uint32_t *words = layers->bits[layer];
        uint32_t old = words ? words[at] : 0;
        size_t stop = words ? at + 1 : end;
        while (stop < end && words[stop] == old) {
            stop++;
        }
        if ((old & mask) != wanted) {
            sl_old_run run = {(uint32_t)at, old, (uint16_t)(stop - at), (uint8_t)layer, true};
            SL_TRY(sl_layers_own_bits(layers, journal->base, layer, journal->memory));
            SL_TRY(remember(journal, run));
            for (; at < stop; at++) {
                layers->bits[layer][at] = (old & ~mask) | wanted;
            }
        }
        at = stop;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_journal_fill_bits(sl_journal *journal, sl_bit_layer layer, sightline_rect rect,
                                      bool on)
{
    for (int32_t left = rect.x0 / 32 * 32; left <= rect.x1; left += 32) {
        uint32_t mask = sl_columns(left, rect.x0, rect.x1);
        SL_TRY(fill_strip(journal, layer, sl_word_index(journal->layers, left, rect.y0),
                          sl_word_index(journal->layers, left, rect.y1 + 1), mask, on ? mask : 0));
    }
    return SIGHTLINE_OK;
}

static sightline_status fill_row(sl_journal *journal, sl_value_layer layer, size_t at, size_t end,
                                 uint16_t value)
{
    sl_layers *layers = journal->layers;
    while (at < end) {
        const uint16_t *values = layers->values[layer];
        uint16_t old = values ? values[at] : 0;
        size_t stop = values ? at + 1 : end;
        while (stop < end && values[stop] == old) {
            stop++;
        }
        if (old != value) {
            sl_old_run run = {(uint32_t)at, old, (uint16_t)(stop - at), (uint8_t)layer, false};
            SL_TRY(sl_layers_own_values(layers, journal->base, layer, journal->memory));
            SL_TRY(remember(journal, run));
            for (; at < stop; at++) {
                layers->values[layer][at] = value;
            }
        }
        at = stop;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_journal_fill_values(sl_journal *journal, sl_value_layer layer,
                                        sightline_rect rect, uint16_t value)
{
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        SL_TRY(fill_row(journal, layer, sl_value_index(journal->layers, rect.x0, y),
                        sl_value_index(journal->layers, rect.x1 + 1, y), value));
    }
    return SIGHTLINE_OK;
}

void sl_journal_undo(sl_journal *journal)
{
    while (journal->count > 0) {
        sl_old_run run = journal->runs[--journal->count];
        for (size_t at = run.index; at < (size_t)run.index + run.length; at++) {
            if (run.of_bits) {
                journal->layers->bits[run.layer][at] = run.old;
            } else {
                journal->layers->values[run.layer][at] = (uint16_t)run.old;
            }
        }
    }
}

void sl_journal_forget(sl_journal *journal)
{
    journal->count = 0;
    if (sl_allocation_size(journal->runs) > LARGEST_KEPT) {
        sl_release(journal->memory, journal->runs);
        journal->runs = NULL;
    }
}
