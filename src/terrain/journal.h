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
    /* A dry run writes and allocates nothing. It counts the runs, and lists the layers that would
     * change. */
    bool dry_run;
    sl_layer_set changed_layers;
} sl_journal;

/* These two fill a rectangle of one layer. They copy the layer from the base only if a cell
 * changes. After a failure, the journal holds every write that was made. */
sightline_status sl_journal_fill_bits(sl_journal *journal, sl_bit_layer layer, sightline_rect rect,
                                      bool on);
sightline_status sl_journal_fill_values(sl_journal *journal, sl_value_layer layer,
                                        sightline_rect rect, uint16_t value);

/* Restores the old contents, and leaves the journal empty. */
void sl_journal_roll_back(sl_journal *journal);
/* Discards the records, so that the writes stay. It frees a buffer of more than `kept_bytes`. */
void sl_journal_clear(sl_journal *journal, size_t kept_bytes);

/* Returns the most memory that a journal takes while it grows to that many runs. */
uint64_t sl_journal_bytes_for(uint64_t runs);

#endif
