/* A journal writes to a terrain's layers and records the old contents, so that the writes can be
 * rolled back. The terrain owns the journal and releases `runs`; the other pointers are
 * borrowed. */
#ifndef SL_TERRAIN_JOURNAL_H
#define SL_TERRAIN_JOURNAL_H

#include "terrain/layers.h"

typedef struct sl_journal {
    sl_layers *layers;
    const sl_layers *base; /* `layers` shares its unchanged layers with this grid. */
    sl_memory *memory;
    struct sl_journal_run *runs;
    size_t count; /* The number of runs grows only when a write changes a cell. */
} sl_journal;

/* These two fill a rectangle of one layer. They copy the layer from the base only if a cell
 * changes. After a failure, the journal holds every write that was made. */
sightline_status sl_journal_fill_bits(sl_journal *journal, sl_bit_layer layer, sightline_rect rect,
                                      bool on);
sightline_status sl_journal_fill_values(sl_journal *journal, sl_value_layer layer,
                                        sightline_rect rect, uint16_t value);

/* Restores the old contents, and leaves the journal empty. */
void sl_journal_roll_back(sl_journal *journal);
/* Discards the records, so that the writes stay. */
void sl_journal_clear(sl_journal *journal);

#endif
