/* The kernels of neighbours.h, in portable vectors. Each file that includes this header first
 * chooses an instruction set. */
#ifndef SL_MATRIX_NEIGHBOUR_KERNELS_H
#define SL_MATRIX_NEIGHBOUR_KERNELS_H

#include "matrix/neighbours.h"
#include "platform/simd.h"

SL_INLINE uint64_t sl_mask_at(sl_vec_i32 comparison, uint32_t first)
{
    return (uint64_t)sl_vec_mask(comparison) << first;
}

static void sl_classify_neighbours(sl_neighbours *near)
{
    const sl_entry_list *list = near->list;
    uint64_t stepped = 0;
    uint64_t large = 0;
    uint64_t special = 0;
    for (uint32_t i = 0, first = near->first, count = near->count; i < count; i += SL_VEC_LENGTH) {
        sl_vec_u32 traits = sl_vec_load(&list->traits[first + i]);
        stepped |= sl_mask_at((traits & SL_ENTRY_STEPPED) != 0, i);
        large |= sl_mask_at(traits >> 16 != SL_ENTRY_ONE_CELL >> 16, i);
        special |= sl_mask_at((traits & SL_ENTRY_SPECIAL) != 0, i);
        memcpy(&near->last_cells[i], &list->cells[first + i], sizeof traits);
    }
    near->stepped = stepped & sl_low_bits(near->count);
    near->large = large & sl_low_bits(near->count);
    near->special = special & sl_low_bits(near->count);
}

/* The coordinates are not negative. The elements past the count may hold any number, so the
 * arithmetic is unsigned. It does not matter which half of an element is x. */
SL_INLINE sl_vec_i32 sl_squared_distances(const sl_cell16 *cells, sl_cell16 from)
{
    uint32_t origin = 0;
    memcpy(&origin, &from, sizeof origin);
    sl_vec_u32 low = (sl_vec_load(cells) & UINT16_MAX) - (origin & UINT16_MAX);
    sl_vec_u32 high = (sl_vec_load(cells) >> 16) - (origin >> 16);
    return (sl_vec_i32)(low * low + high * high);
}

static void sl_measure_neighbours(sl_neighbours *near, sl_cell16 from, sl_cell16 to, int32_t reach)
{
    const sl_entry_list *list = near->list;
    uint64_t were_out = 0;
    uint64_t are_out = 0;
    uint64_t too_short = 0;
    for (uint32_t i = 0; i < near->count; i += SL_VEC_LENGTH) {
        sl_vec_i32 theirs = (sl_vec_i32)sl_vec_load(&list->reaches[near->first + i]);
        sl_vec_i32 longer = sl_vec_max(theirs, sl_vec_broadcast(reach));
        sl_vec_i32 before = sl_squared_distances(&near->last_cells[i], from);
        sl_vec_i32 after = sl_squared_distances(&list->cells[near->first + i], to);
        were_out |= sl_mask_at(before > longer, i);
        are_out |= sl_mask_at(after > longer, i);
        too_short |= sl_mask_at(sl_vec_min(before, after) > theirs, i);
    }
    near->were_in_range = ~were_out & sl_low_bits(near->count);
    near->are_in_range = ~are_out & sl_low_bits(near->count);
    near->reaching = ~too_short & sl_low_bits(near->count);
}

#endif
