/* The journal stores old contents as runs of equal entries, so a large edit of even ground is
 * cheap. */
#include "terrain/journal.h"

/* A run is `length` consecutive words or values of one layer, from `index` on, that all held
 * `old`. */
typedef struct sl_journal_run {
    uint32_t index, old;
    uint16_t length;
    uint8_t layer;
    bool is_bit_layer;
} sl_journal_run;

_Static_assert(SIGHTLINE_MAX_SIDE <= UINT16_MAX, "a run is at most one row or one strip long");

uint64_t sl_journal_bytes_for(uint64_t runs)
{
    /* The old and the new buffer exist together. */
    return 2 * runs * sizeof(sl_journal_run);
}

static sightline_status append_run(sl_journal *journal, sl_journal_run run)
{
    if ((journal->count + 1) * sizeof run > sl_allocation_size(journal->runs)) {
        SL_TRY(sl_grow(journal->memory, SL_MEMORY_TERRAIN, journal->count + 256, sizeof run,
                       &journal->runs));
    }
    journal->runs[journal->count++] = run;
    return SIGHTLINE_OK;
}

/* Replaces the bits of `mask` by `new_bits` in the words from `at` up to, but not including,
 * `end`. */
static sightline_status fill_strip(sl_journal *journal, sl_bit_layer layer, size_t at, size_t end,
                                   uint32_t mask, uint32_t new_bits)
{
    SL_ASSERT((new_bits & ~mask) == 0);
    sl_layers *layers = journal->layers;
    while (at < end) {
        const uint32_t *words = layers->bits[layer];
        uint32_t old = words ? words[at] : 0;
        size_t run_end = words ? at + 1 : end;
        while (run_end < end && words[run_end] == old) {
            run_end++;
        }
        if ((old & mask) != new_bits && journal->dry_run) {
            journal->count++;
            journal->changed_layers |= 1U << layer;
        } else if ((old & mask) != new_bits) {
            sl_journal_run run = {(uint32_t)at, old, (uint16_t)(run_end - at), (uint8_t)layer,
                                  true};
            SL_TRY(sl_layers_make_bits_writable(layers, journal->base, layer, journal->memory));
            SL_TRY(append_run(journal, run));
            for (; at < run_end; at++) {
                layers->bits[layer][at] = (old & ~mask) | new_bits;
            }
        }
        at = run_end;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_journal_fill_bits(sl_journal *journal, sl_bit_layer layer, sightline_rect rect,
                                      bool on)
{
    for (int32_t left = rect.x0 / 32 * 32; left <= rect.x1; left += 32) {
        uint32_t mask = sl_column_mask(left, rect.x0, rect.x1);
        SL_TRY(fill_strip(journal, layer, sl_bit_word_index(journal->layers, left, rect.y0),
                          sl_bit_word_index(journal->layers, left, rect.y1 + 1), mask,
                          on ? mask : 0));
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
        size_t run_end = values ? at + 1 : end;
        while (run_end < end && values[run_end] == old) {
            run_end++;
        }
        if (old != value && journal->dry_run) {
            journal->count++;
            journal->changed_layers |= 1U << (SL_BITS_COUNT + (uint32_t)layer);
        } else if (old != value) {
            sl_journal_run run = {(uint32_t)at, old, (uint16_t)(run_end - at), (uint8_t)layer,
                                  false};
            SL_TRY(sl_layers_make_values_writable(layers, journal->base, layer, journal->memory));
            SL_TRY(append_run(journal, run));
            for (; at < run_end; at++) {
                layers->values[layer][at] = value;
            }
        }
        at = run_end;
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

void sl_journal_roll_back(sl_journal *journal)
{
    while (journal->count > 0) {
        sl_journal_run run = journal->runs[--journal->count];
        for (size_t at = run.index; at < (size_t)run.index + run.length; at++) {
            if (run.is_bit_layer) {
                journal->layers->bits[run.layer][at] = run.old;
            } else {
                journal->layers->values[run.layer][at] = (uint16_t)run.old;
            }
        }
    }
}

void sl_journal_clear(sl_journal *journal, size_t kept_bytes)
{
    journal->count = 0;
    if (sl_allocation_size(journal->runs) > kept_bytes) {
        sl_release(journal->memory, journal->runs);
        journal->runs = NULL;
    }
}
