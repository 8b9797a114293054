/* These functions write the part of a packet that describes cells, as lists of patches of 8 x 8
 * cells. They keep no state. Each writer needs the room that sl_patches_bound gives, and returns
 * the address after the list. */
#ifndef SL_WIRE_ENCODE_CELLS_H
#define SL_WIRE_ENCODE_CELLS_H

#include "base/leb128.h"
#include "view/packet_format.h"
#include "world/world.h"

typedef enum sl_cell_set {
    SL_CELLS_VISIBLE,
    SL_CELLS_EXPLORED_ONLY /* These cells are explored and not visible. */
} sl_cell_set;

/* Returns the most bytes that a list of `count` patches can take. A patch has a gap, a byte that
 * marks its rows, and up to 8 rows. */
static inline size_t sl_patches_bound(size_t count)
{
    return SL_LEB128_MAX_BYTES + count * (SL_INDEX_MAX_BYTES + 1 + 8);
}

/* Writes the cells that were shown or hidden. `width` is the width of the grid in cells. */
uint8_t *sl_write_changed_patches(uint8_t *out, const sightline_deltas *deltas, uint32_t width);

/* Returns how many patches hold any of the team's cells in the set. */
size_t sl_count_patches(const sightline_world *world, uint32_t team, sl_cell_set set);

/* Writes all the team's cells in the set, for a snapshot. */
uint8_t *sl_write_patches(uint8_t *out, const sightline_world *world, uint32_t team,
                          sl_cell_set set);

#endif
