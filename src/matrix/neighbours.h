/* Up to 64 neighbours of an actor that has stepped, and the kernels that compare them with it. Bit
 * i of each mask stands for entry `first` + i of the list. */
#ifndef SL_MATRIX_NEIGHBOURS_H
#define SL_MATRIX_NEIGHBOURS_H

#include "spatial/entries.h"

typedef struct sl_neighbours {
    const sl_entry_list *list;
    uint32_t first, count;
    /* These are the neighbours' cells in the last frame. */
    sl_cell16 last_cells[SL_ENTRIES_PER_MASK];
    /* These neighbours have SL_ENTRY_STEPPED, more than one cell, and SL_ENTRY_SPECIAL. */
    uint64_t stepped, large, special;
    /* These pairs were in range of either actor in the last frame, and these are in the next. Only
     * the actors' own cells count, whatever their sizes. */
    uint64_t were_in_range, are_in_range;
    /* These neighbours have the actor's cell within their reach in either frame. */
    uint64_t reaching;
} sl_neighbours;

typedef struct sl_neighbour_kernels {
    /* Finds `stepped`, `large` and `special`. It copies the present cells to `last_cells`, which
     * the caller must correct for the neighbours that have stepped. */
    void (*classify)(sl_neighbours *near);
    /* Finds the other masks, for an actor of that reach that stepped between those cells. */
    void (*measure)(sl_neighbours *near, sl_cell16 from, sl_cell16 to, int32_t reach);
} sl_neighbour_kernels;

sl_neighbour_kernels sl_neighbour_kernels_for(sightline_simd simd);
sl_neighbour_kernels sl_neighbour_kernels_avx2(void);

#endif
