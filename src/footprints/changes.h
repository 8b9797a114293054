/* The difference between two footprints, cut into the blocks that the counters are kept in. */
#ifndef SL_FOOTPRINTS_CHANGES_H
#define SL_FOOTPRINTS_CHANGES_H

#include "base/bitset.h"
#include "fov/footprint.h"

#include <sightline/world.h>

/* A block is 32 x 8 cells of the grid: one word for each row, and one vector in all. */
enum { SL_BLOCK_WIDTH = 32, SL_BLOCK_ROWS = 8, SL_BLOCK_X_SHIFT = 5, SL_BLOCK_Y_SHIFT = 3 };

struct sl_tile;

typedef struct sl_block_delta {
    uint32_t cells[SL_BLOCK_ROWS]; /* whose counter changes by one */
    uint32_t down[SL_BLOCK_ROWS];  /* of those, the ones that fall; other bits mean nothing */
    struct sl_tile *tile;          /* for the counters to fill in */
    uint16_t column, row;          /* in blocks */
    uint16_t team_sense;
} sl_block_delta;

/* Writes the blocks in which two footprints of one layer differ, and returns how many. One of the
 * two may be empty, with the other's place and words. It may scribble on the entries after the
 * last, up to sl_changes_bound of the side of the square that holds both. */
typedef size_t sl_diff_kernel(const sl_footprint *before, const sl_footprint *after,
                              sl_block_delta *changes);

sl_diff_kernel sl_diff_plain, sl_diff_avx2, sl_diff_neon;

sl_diff_kernel *sl_diff_kernel_for(sightline_simd simd);

static inline size_t sl_changes_bound(uint32_t side)
{
    return (size_t)(side / SL_BLOCK_WIDTH + 2) * (side / SL_BLOCK_ROWS + 2) + 1;
}

static inline int32_t sl_footprint_left(const sl_footprint *footprint)
{
    return footprint->x - footprint->side / 2;
}

static inline int32_t sl_footprint_top(const sl_footprint *footprint)
{
    return footprint->y - footprint->side / 2;
}

/* The blocks that hold both windows, but none left of the grid or above it. */
static inline sightline_rect sl_blocks_around(const sl_footprint *a, const sl_footprint *b)
{
    int32_t left = sl_min_i32(sl_footprint_left(a), sl_footprint_left(b));
    int32_t top = sl_min_i32(sl_footprint_top(a), sl_footprint_top(b));
    return (sightline_rect){sl_max_i32(left, 0) >> SL_BLOCK_X_SHIFT,
                            sl_max_i32(top, 0) >> SL_BLOCK_Y_SHIFT,
                            sl_max_i32(a->x + a->side / 2, b->x + b->side / 2) >> SL_BLOCK_X_SHIFT,
                            sl_max_i32(a->y + a->side / 2, b->y + b->side / 2) >> SL_BLOCK_Y_SHIFT};
}

#endif
