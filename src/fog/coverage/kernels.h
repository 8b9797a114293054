/* The inner loops of the fog, as a table of functions for each instruction set. kernels.c has the
 * scalar versions, and tests hold every version to the same results. The kernels keep no state.
 * counters.h defines tiles, blocks, patches and plane groups. */
#ifndef SL_FOG_COVERAGE_KERNELS_H
#define SL_FOG_COVERAGE_KERNELS_H

#include "fog/coverage/counters.h"

enum { SL_SHORT_MOVE_STRIPS = 3 };

/* Describes a short move of a footprint that has at most SL_SHORT_MOVE_STRIPS strips. Both windows
 * have the same side, and their left edges are 0 to 32 cells from the left edge of `blocks`.
 * `blocks` has at least as many columns as a window has strips, and lies in at most 2 x 2 tiles. */
typedef struct sl_short_move {
    const sl_footprint *before, *after;
    sightline_rect blocks;
    sl_tile *tiles[2][2]; /* These tiles hold the corners of `blocks`, by row and then column. */
} sl_short_move;

/* A bitmap that is laid out as a footprint is: vertical strips 32 cells wide, with one word for
 * each row. It is aligned to a vector, and has a spare strip to the right of every footprint that
 * is drawn on it and a spare block below. */
typedef struct sl_strip_bitmap {
    uint32_t *words;
    size_t stride;     /* Strips are this many words apart, which is a whole number of blocks. */
    int32_t left, top; /* The first bit stands for this cell. */
} sl_strip_bitmap;

/* A probe asks which of a group's coalitions cover some cells of one patch. */
typedef struct sl_coverage_probe {
    const uint64_t *covered; /* This has a word for each of the SL_GROUP_MEMBERS. */
    uint64_t cells;
} sl_coverage_probe;

typedef struct sl_fog_kernels {
    /* Writes a delta for each block in which two footprints of one coalition and sense differ, and
     * returns their number. One footprint may be a copy of the other with a side of 0. `deltas`
     * needs room for sl_max_block_deltas, and entries after the last may be overwritten. */
    size_t (*diff)(const sl_footprint *before, const sl_footprint *after, sl_block_delta *deltas);

    /* Applies deltas to the counters. No other job may be using their blocks. It fails only if a
     * carry needs a plane group that cannot be allocated. */
    sightline_status (*count)(const sl_block_delta *const *deltas, size_t count, sl_memory *memory);

    /* Does `diff` and `count` in one pass, with the deltas in registers. This is a fast path, and
     * is NULL for an instruction set that has none. */
    sightline_status (*count_short_move)(const sl_short_move *move, sl_memory *memory);

    /* ORs footprints into the bitmap. */
    void (*draw)(const sl_strip_bitmap *bitmap, const sl_footprint *footprints, size_t count);

    /* Converts `cells->by_owner`, which the job that owns the tile has drawn, from rows to patches,
     * and zeroes it. */
    void (*resolve_redrawn)(sl_redrawn_cells *cells, uint64_t patches[SL_TILE_PATCHES]);

    /* Writes the four patches of each block in the mask: the cells whose counter is above zero. */
    void (*resolve_counters)(const sl_tile *tile, uint32_t blocks,
                             uint64_t patches[SL_TILE_PATCHES]);

    /* For each probe, writes a mask in which bit i is set if `covered[i]` has any of its cells. */
    void (*covering_members)(const sl_coverage_probe *probes, size_t count, uint8_t *members);
} sl_fog_kernels;

sl_fog_kernels sl_fog_kernels_for(sightline_simd simd);

/* Returns the room that `diff` needs for two footprints that fit in a square of that side. */
static inline size_t sl_max_block_deltas(uint32_t side)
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

/* Returns the blocks that hold both windows, clipped at the left and the top of the map. */
static inline sightline_rect sl_blocks_around(const sl_footprint *a, const sl_footprint *b)
{
    int32_t left = sl_min_i32(sl_footprint_left(a), sl_footprint_left(b));
    int32_t top = sl_min_i32(sl_footprint_top(a), sl_footprint_top(b));
    return (sightline_rect){sl_max_i32(left, 0) >> SL_BLOCK_X_SHIFT,
                            sl_max_i32(top, 0) >> SL_BLOCK_Y_SHIFT,
                            sl_max_i32(a->x + a->side / 2, b->x + b->side / 2) >> SL_BLOCK_X_SHIFT,
                            sl_max_i32(a->y + a->side / 2, b->y + b->side / 2) >> SL_BLOCK_Y_SHIFT};
}

/* Applies one plane's part of adding or subtracting one. On entry `carry` holds the cells whose bit
 * flips in this plane, and on return those that carry into the next plane or borrow from it. The
 * result is 0 if there are none. */
static inline uint32_t sl_ripple(uint32_t *restrict plane, uint32_t *restrict carry,
                                 const uint32_t *restrict subtract)
{
    uint32_t any = 0;
    for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
        uint32_t before = plane[row];
        plane[row] = before ^ carry[row];
        carry[row] &= before ^ subtract[row];
        any |= carry[row];
    }
    return any;
}

/* The rest of this header is for the files that implement the kernels. */

sl_fog_kernels sl_fog_kernels_avx2(void);
sl_fog_kernels sl_fog_kernels_neon(void);

/* The NEON table uses this version of `draw` too, because the compiler vectorises it. */
void sl_draw_scalar(const sl_strip_bitmap *bitmap, const sl_footprint *footprints, size_t count);

#endif
