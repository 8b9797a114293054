/* Keeps a max-heap of tops for each cell that needs one. A heap may hold a top many times, and any
 * top can be removed from it. Each operation visits at most 17 nodes, however many actors crowd
 * into the cell. A cell is named by its sl_value_index, and a zeroed struct has only empty heaps.
 */
#ifndef SL_TERRAIN_TOP_HEAPS_H
#define SL_TERRAIN_TOP_HEAPS_H

#include "terrain/cell_table.h"

typedef struct sl_top_heaps {
    sl_cell_table roots;
    struct sl_top_node *nodes; /* Nodes are numbered from 1, and 0 means none. */
    uint32_t live_count;
    uint32_t first_free; /* This starts the list of the nodes that were used and then freed. */
} sl_top_heaps;

void sl_top_heaps_destroy(sl_top_heaps *heaps, sl_memory *memory);

/* Makes room for that many calls of sl_top_heaps_add. */
sightline_status sl_top_heaps_reserve(sl_top_heaps *heaps, size_t more, sl_memory *memory);

/* A top is above 0. Only a top that was added to a cell may be removed from it. */
void sl_top_heaps_add(sl_top_heaps *heaps, uint32_t cell, uint16_t top);
void sl_top_heaps_remove(sl_top_heaps *heaps, uint32_t cell, uint16_t top);

/* Returns the cell's highest top, or 0 if its heap is empty. */
uint16_t sl_top_heaps_highest(const sl_top_heaps *heaps, uint32_t cell);

#endif
