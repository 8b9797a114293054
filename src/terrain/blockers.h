/* How many actors block each cell. The first is a bit of SL_BITS_BLOCKED; only cells with more
 * than one have a count. */
#ifndef SL_TERRAIN_BLOCKERS_H
#define SL_TERRAIN_BLOCKERS_H

#include "terrain/layers.h"

typedef struct sl_blockers {
    struct sl_crowd *crowds; /* a hash table by cell, at most half full, that never shrinks */
    size_t capacity, count;
} sl_blockers;

/* Makes room for one sl_blockers_add of this rectangle. Adding back what was removed, in reverse
 * order, needs none. */
sightline_status sl_blockers_reserve(sl_blockers *blockers, sl_layers *layers, sightline_rect rect,
                                     sl_memory *memory);

/* Both return whether a bit changed. Only what was added may be removed. */
bool sl_blockers_add(sl_blockers *blockers, sl_layers *layers, sightline_rect rect);
bool sl_blockers_remove(sl_blockers *blockers, sl_layers *layers, sightline_rect rect);

#endif
