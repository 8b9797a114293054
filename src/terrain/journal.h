/* Writes to a world's layers, remembered so that they can be taken back. */
#ifndef SL_TERRAIN_JOURNAL_H
#define SL_TERRAIN_JOURNAL_H

#include "terrain/layers.h"

typedef struct sl_journal {
    sl_layers *layers;
    const sl_layers *base;
    sl_memory *memory;
    struct sl_old_run *runs;
    size_t count; /* grows only when a write changes a cell */
} sl_journal;

/* A layer is copied from the base only when one of its cells really changes. */
sightline_status sl_journal_fill_bits(sl_journal *journal, sl_bit_layer layer, sightline_rect rect,
                                      bool on);
sightline_status sl_journal_fill_values(sl_journal *journal, sl_value_layer layer,
                                        sightline_rect rect, uint16_t value);

void sl_journal_undo(sl_journal *journal);
void sl_journal_forget(sl_journal *journal);

#endif
