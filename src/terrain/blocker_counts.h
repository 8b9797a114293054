/* Counts the actors that block each cell. The layers SL_BITS_BLOCKED and SL_BITS_BLOCKED_TWICE tell
 * none, one and several apart. Only a cell with several blockers has an entry in the hash table.
 * The terrain owns the counts, and releases `overlaps`. */
#ifndef SL_TERRAIN_BLOCKER_COUNTS_H
#define SL_TERRAIN_BLOCKER_COUNTS_H

#include "terrain/layers.h"

typedef struct sl_blocker_counts {
    /* The table uses linear probing. It is at most half full, and it never shrinks. */
    struct sl_overlap_entry *overlaps;
    size_t capacity, count; /* The capacity is 0 or a power of two. */
} sl_blocker_counts;

/* Makes room for one sl_blockers_add of this rectangle. A roll back needs no such call, because it
 * adds back what was removed, in reverse order. */
sightline_status sl_blockers_reserve(sl_blocker_counts *blockers, sl_layers *layers,
                                     sightline_rect rect, sl_memory *memory);

/* These two add or remove one blocker in each cell of the rectangle, and return whether either
 * layer changed. Only a rectangle that was added may be removed. */
bool sl_blockers_add(sl_blocker_counts *blockers, sl_layers *layers, sightline_rect rect);
bool sl_blockers_remove(sl_blocker_counts *blockers, sl_layers *layers, sightline_rect rect);

#endif
